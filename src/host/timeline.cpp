#include "host/timeline.hpp"

#include <cstdio>

namespace modproof::host {

void Timeline::write(std::string_view source, std::string_view text) const {
  try {
    log_.write_line(fmt::format("[{}] {}", source, text));
  } catch (const Error& error) {
    // A full disk is for the runner to report, not a reason to take the game down.
    std::fputs(error.what(), stderr);
  }
}

void Timeline::write_call(const std::string& function, const Json& args) const {
  const std::string list = to_text(args);
  write("spy", fmt::format("{}({})", function, list.substr(1, list.size() - 2)));
}

void Timeline::declare_event(const std::string& name, Declared declared) {
  if (const auto taken = declared_.find(name); taken != declared_.end() && taken->second.owner != declared.owner) {
    throw invalid_request("the event {} already belongs to {}", name, taken->second.owner);
  }
  declared_[name] = std::move(declared);
}

void Timeline::remove_owned_by(const std::string& owner) {
  std::erase_if(declared_, [&](const auto& entry) { return entry.second.owner == owner; });
}

void Timeline::require_event(const std::string& name) const {
  const auto found = declared_.find(name);
  if (found != declared_.end()) {
    if (found->second.unavailable.empty()) return;
    throw CommandError(Cause::invalid, found->second.unavailable);
  }
  Names known;
  for (const auto& entry : declared_) known.push_back(entry.first);
  throw CommandError(Cause::invalid, unknown_name("event", name, known));
}

void Timeline::emit(const std::string& name, const std::string& detail) {
  require_event(name);
  record_.events.push_back({name, detail});
  const std::string text = detail.empty() ? name : name + " " + detail;
  write("test", text);
  if (record_.events.size() <= record_.ready.events + Gathered::most_events)
    record_.unreported.events.emplace_back(std::round(test_ms_()), shortened(text, longest_sample));
}

void Timeline::show_screen(const std::string& name, const Names& tiles) {
  if (name == screen_) return;
  screen_ = name;
  screen_since_ns_ = now_ns_;
  write("test", "screen " + name);
  if (!tiles.empty()) write("test", fmt::format("tile screen {}: {}", name, join(tiles)));
}

}  // namespace modproof::host
