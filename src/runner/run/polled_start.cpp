#include "runner/run/polled_start.hpp"

#include "os/system.hpp"
#include "runner/run/polled_game.hpp"

namespace modproof {

void PolledStart::bring_up() {
  stage_.await_ready(os::waking_ms() + start_patience_ms());
  facts.notes.emplace_back(real_clock_note);
}

std::unique_ptr<Game> PolledStart::next_game(bool /*another_follows*/) {
  if (!packets_) packets_.emplace(stage_.output() / packets_name);
  return std::make_unique<PolledGame>(stage_.setup().pack, *packets_, stage_.log(), this, ready_offset_);
}

void AttachedStart::get_ready() {
  facts.guards = {{"saves", "left to the player"}, {"fence", "none"}, {"network", "open"}};
  facts.notes.emplace_back(real_clock_note);
  fs::create_directories(output_);
  log_.emplace(output_ / internal::log_name);
  recorder_.emplace(pack_.telemetry.value().port_in_use(), output_ / packets_name);
  packets_.emplace(output_ / packets_name);
}

std::unique_ptr<Game> AttachedStart::next_game(bool /*another_follows*/) {
  return std::make_unique<PolledGame>(pack_, packets_.value(), log_.value(), nullptr, 0);
}

}  // namespace modproof
