#include "runner/run/telemetry_source.hpp"

#include "os/system.hpp"

namespace modproof {
namespace {

std::size_t position_of(const std::string& word, const Telemetry::Index& index, std::string_view packet) {
  if (const auto chosen = index.chosen.find(word); chosen != index.chosen.end()) {
    const Json number = chosen->second.read(packet);
    if (number.is_number_integer() && number >= 0 && number < index.count) return number.get<std::size_t>();
    throw CommandError(Cause::absent,
                       fmt::format("the telemetry names no {}[{}] now: use a number", index.name, word));
  }
  if (!index.positions.empty()) {
    const auto named = std::ranges::find(index.positions, word);
    if (named == index.positions.end())
      throw CommandError(Cause::invalid, unknown_name(index.name, word, index.positions));
    return static_cast<std::size_t>(named - index.positions.begin());
  }
  const Json number = json_or_text(word);
  if (number.is_number_unsigned() && number < index.count) return number.get<std::size_t>();
  Names allowed{fmt::format("0 to {}", index.count - 1)};
  for (const auto& entry : index.chosen) allowed.push_back(entry.first);
  throw invalid_request("the telemetry has no {}[{}]: use {}", index.name, word, join(allowed, " or "));
}

}  // namespace

void TelemetrySource::poll() {
  while (std::optional<std::string> packet = packets_.next()) take(std::move(*packet));
}

void TelemetrySource::take(std::string bytes) {
  const auto holds = [&](const Telemetry::Field& field) { return bytes.size() >= field.at + field.size(); };
  if (!holds(telemetry_.format) || !holds(telemetry_.id)) {
    flaw_ = fmt::format("a telemetry packet is too short, with {}", count_of(bytes.size(), "byte"));
    return;
  }
  if (const Json format = telemetry_.format.read(bytes); format != telemetry_.known_format) {
    flaw_ =
        fmt::format("the telemetry has the format {}, not {}", to_text(format), to_text(telemetry_.known_format));
    return;
  }
  const auto kind =
      std::ranges::find(telemetry_.packets, telemetry_.id.read(bytes).get<std::int64_t>(), &Telemetry::Packet::id);
  if (kind == telemetry_.packets.end()) return;
  if (bytes.size() != kind->size) {
    flaw_ = fmt::format("a telemetry packet ({}) has {} bytes, not {}", kind->name, bytes.size(), kind->size);
    return;
  }
  Arrival& latest = latest_[kind->name];
  for (const Telemetry::Event& event : telemetry_.events) {
    if (event.packet != kind->name || !event.has_details(bytes)) continue;
    const std::string part = bytes.substr(event.at, event.size);
    const bool is_new = latest.bytes.empty() || latest.bytes.compare(event.at, event.size, part) != 0;
    if (event.text.empty() ? !is_new : part != event.text) continue;
    events_.push_back(event.name);
    is_done_ = event.is_last;
  }
  heard_ms_ = os::waking_ms();
  latest = {std::move(bytes), heard_ms_};
}

void TelemetrySource::require_readable() const {
  if (!flaw_.empty()) throw invalid_request("{}: {}", flaw_, telemetry_.when_unreadable);
}

Json TelemetrySource::read(const ValuePath& path) {
  const Telemetry::Value* value = find_named(telemetry_.values, path.shape);
  if (value == nullptr)
    throw CommandError(Cause::invalid, unknown_name("value", path.shape, names_of(telemetry_.values)));
  require_alive();
  require_readable();
  const auto latest = latest_.find(value->packet);
  if (latest == latest_.end() ||
      (!is_done_ && os::waking_ms() - latest->second.at_ms > telemetry_.silence_s * 1000)) {
    throw Silence(
        fmt::format("telemetry comes, but no {} packet: the game sends those only in a session", value->packet));
  }
  std::size_t shift = 0;
  for (std::size_t i = 0; i < value->strides.size(); ++i) {
    shift += position_of(path.indices[i], value->strides[i].first, latest->second.bytes) * value->strides[i].second;
  }
  const Json number = value->field.read(latest->second.bytes, shift);
  return number.is_number() ? json_number(number.get<double>() / value->divisor) : number;
}

void TelemetrySource::require_event(const std::string& name) {
  if (find_named(telemetry_.events, name) == nullptr)
    throw CommandError(Cause::invalid, unknown_name("event", name, names_of(telemetry_.events)));
  // Or silence would pass for an event that never came.
  require_heard();
  require_readable();
}

void TelemetrySource::require_alive() {
  constexpr double longest_gap_ms = 1000;
  require_heard();
  if (is_done_ || os::waking_ms() - heard_ms_ < longest_gap_ms) return;
  require_readable();
  throw Silence("the telemetry has stopped: the game is paused, has left the session, or has ended");
}

void TelemetrySource::require_heard() {
  poll();
  if (was_heard()) return;
  require_readable();
  throw Silence(
      fmt::format("no telemetry came to UDP port {}: {}", telemetry_.port_in_use(), telemetry_.when_silent));
}

}  // namespace modproof
