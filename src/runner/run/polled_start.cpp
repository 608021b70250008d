#include "runner/run/polled_start.hpp"

#include "os/system.hpp"
#include "runner/run/foreign_source.hpp"
#include "runner/run/polled_game.hpp"
#include "runner/run/telemetry_source.hpp"

namespace modproof {

void PolledStart::bring_up() {
  if (stage_.setup().pack.foreign_host) endpoint_ = stage_.await_endpoint(os::waking_ms() + start_patience_ms());
  stage_.await_ready(os::waking_ms() + start_patience_ms());
}

std::unique_ptr<Source> PolledStart::make_source() {
  const std::optional<Telemetry>& telemetry = stage_.setup().pack.telemetry;
  if (!telemetry) return std::make_unique<ForeignSource>(endpoint_, stage_.foreign_mods(), order_.hang_timeout_ms);
  return std::make_unique<TelemetrySource>(*telemetry,
                                           packets_ ? *packets_ : packets_.emplace(stage_.output() / packets_name));
}

std::unique_ptr<Game> PolledStart::next_game(bool /*another_follows*/) {
  return std::make_unique<PolledGame>(
      stage_.setup().pack, [this] { return make_source(); }, stage_.log(), this, ready_offset_);
}

void AttachedStart::get_ready() {
  facts.guards = {{"saves", "left to the player"}, {"fence", "none"}, {"network", "open"}};
  fs::create_directories(output_);
  log_.emplace(output_ / internal::log_name);
  recorder_.emplace(pack_.telemetry.value().port_in_use(), output_ / packets_name);
  packets_.emplace(output_ / packets_name);
}

std::unique_ptr<Game> AttachedStart::next_game(bool /*another_follows*/) {
  const auto source = [this] {
    return std::make_unique<TelemetrySource>(pack_.telemetry.value(), packets_.value());
  };
  return std::make_unique<PolledGame>(pack_, source, log_.value(), nullptr, 0);
}

}  // namespace modproof
