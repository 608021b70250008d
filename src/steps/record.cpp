#include "steps/record.hpp"

#include <algorithm>

namespace modproof {

MODPROOF_JSON_FIELDS(TestRecord::Event, name, detail)
MODPROOF_JSON_FIELDS(TestRecord::Moment, events, log)
MODPROOF_JSON_FIELDS(TestRecord::Fault, message, stack)
MODPROOF_JSON_FIELDS(LogSearch::Used, ready, begun, taken, met)

void Gathered::take_from(Gathered&& newer) {
  const auto take = [](auto& mine, auto& theirs) {
    for (auto& [name, value] : theirs) mine[name] = std::move(value);
  };
  for (const auto& entry : newer.series) values.erase(entry.first);
  for (const auto& entry : newer.values) series.erase(entry.first);
  take(values, newer.values);
  take(series, newer.series);
  take(frames, newer.frames);
  std::ranges::move(newer.events, std::back_inserter(events));
}

void TestRecord::begin(std::uint64_t log_size) {
  events.resize(ready.events);
  const Moment now{events.size(), log_size};
  *this = {std::move(events), ready, now, now};
  lines = LogSearch({ready.log, log_size});
}

std::size_t TestRecord::count_events(const std::string& name) const {
  return static_cast<std::size_t>(std::ranges::count(events, name, &Event::name));
}

void to_json(Json& json, const TestRecord& record) {
  json = Json::array({record.events, record.ready, record.previous_step, record.this_step, record.used_events,
                      record.lines.used(), record.gathered, record.unreported, record.failed_expectations,
                      record.fault, record.lacked, record.measures_frames, record.frame_costs_ms, record.trace});
}

void from_json(const Json& json, TestRecord& record) {
  LogSearch::Used lines;
  std::size_t next = 0;
  const auto take = [&](auto&... members) { (json.at(next++).get_to(members), ...); };
  take(record.events, record.ready, record.previous_step, record.this_step, record.used_events, lines,
       record.gathered, record.unreported, record.failed_expectations, record.fault, record.lacked,
       record.measures_frames, record.frame_costs_ms, record.trace);
  record.lines = LogSearch(std::move(lines));
}

}  // namespace modproof
