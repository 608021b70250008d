#include "host/controls.hpp"

#include <algorithm>
#include <cctype>

#include "protocol/failure.hpp"

namespace modproof::host {

using hooks::Control;

Controls::Press Controls::button(const std::string& name) const {
  const PadAlias* alias = find_named(pack_.vocabulary.pad_aliases, name);
  const Control* control = find_named(hooks::pad_controls(), alias != nullptr ? alias->control : name);
  if (control != nullptr && alias != nullptr) return {control, alias->value};
  if (control != nullptr && control->kind != Control::Kind::stick) return {control, 1};
  Names known;
  for (const Control& other : hooks::pad_controls()) {
    if (other.kind != Control::Kind::stick) known.push_back(other.name);
  }
  for (const PadAlias& other : pack_.vocabulary.pad_aliases) {
    if (std::ranges::find(known, other.name) == known.end()) known.push_back(other.name);
  }
  throw CommandError(Cause::invalid, unknown_name("button", name, known));
}

Controls::Press Controls::axis(const std::string& name, double value) {
  Names known;
  for (const Control& control : hooks::pad_controls()) {
    if (control.kind == Control::Kind::button) continue;
    if (name == control.name || name == std::to_string(control.number)) return {&control, value};
    known.push_back(control.name);
  }
  throw CommandError(Cause::invalid, unknown_name("axis", name, known));
}

Controls::Press Controls::key(const std::string& name) {
  std::string lower = name;
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  if (const Control* control = find_named(hooks::keys(), lower)) return {control, 1};
  throw CommandError(Cause::invalid, unknown_name("key", name, names_of(hooks::keys())));
}

namespace {

// A key and a button may have the same name.
std::string identity(const Control& control) {
  return fmt::format("{}:{}", static_cast<int>(control.kind), control.number);
}

}  // namespace

void Controls::hold(Press press) {
  hooks::move_control(*press.control, press.value);
  held_[identity(*press.control)] = press.control;
}

void Controls::release(Press press) {
  if (held_.erase(identity(*press.control)) != 0) hooks::move_control(*press.control, 0);
}

void Controls::release_all() {
  while (!held_.empty()) release({held_.begin()->second, 0});
}

}  // namespace modproof::host
