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
  for (const Json& own : is_adapters() && adapters_keys_.empty() ? tell_adapter({"keys"}) : Json())
    adapters_keys_.push_back({display(own), Control::Kind::key, static_cast<int>(adapters_keys_.size())});
  const std::vector<Control>& keys = is_adapters() ? adapters_keys_ : hooks::keys();
  if (const Control* control = find_named(keys, lower)) return {control, 1};
  throw CommandError(Cause::invalid, unknown_name("key", name, names_of(keys)));
}

namespace {

// A key and a button may have the same name.
std::string identity(const Control& control) {
  return fmt::format("{}:{}", static_cast<int>(control.kind), control.number);
}

Point point_in(const Json& pair) { return {pair.at(0).get<int>(), pair.at(1).get<int>()}; }

}  // namespace

Json Controls::tell_adapter(std::vector<Json> words) const {
  return commands_.run_now("adapter.input", {std::move(words), nullptr});
}

void Controls::move(const Control& control, double value) const {
  if (!is_adapters()) return hooks::move_control(control, value);
  const bool is_key = control.kind == Control::Kind::key;
  tell_adapter({is_key ? "key" : control.kind == Control::Kind::button ? "button" : "axis", control.name, value});
}

void Controls::type_character(const std::string& character) const {
  if (!is_adapters()) return hooks::type_character(character);
  tell_adapter({"type", character});
}

Point Controls::window_size() const {
  return is_adapters() ? point_in(tell_adapter({"size"})) : hooks::window_size();
}

Point Controls::pointer() const { return is_adapters() ? point_in(tell_adapter({"pointer"})) : hooks::pointer(); }

void Controls::move_mouse(Point by) const {
  if (!is_adapters()) return hooks::move_mouse(by);
  tell_adapter({"move", by.x, by.y});
}

void Controls::turn_wheel(Point notches) const {
  if (!is_adapters()) return hooks::turn_wheel(notches);
  tell_adapter({"wheel", notches.x, notches.y});
}

void Controls::hold(Press press) {
  move(*press.control, press.value);
  held_[identity(*press.control)] = press.control;
}

void Controls::release(Press press) {
  if (held_.erase(identity(*press.control)) != 0) move(*press.control, 0);
}

void Controls::release_all() {
  while (!held_.empty()) release({held_.begin()->second, 0});
}

}  // namespace modproof::host
