// What makes a report fit to be handed on: a bounded size, and no path of the user's.

#include "os/files/path_aliases.hpp"
#include "runner/report/report.hpp"

namespace modproof {
namespace {

constexpr std::size_t longest_value = 4096;
constexpr std::size_t longest_frame = 500;

void hide_paths(std::string& text, const os::PathAliases& aliases) {
  if (text.find_first_of("/\\") != std::string::npos) text = aliases.in(std::move(text));
}

void hide_paths(Names& lines, const os::PathAliases& aliases) {
  for (std::string& line : lines) hide_paths(line, aliases);
}

void hide_paths_in(Json& value, const os::PathAliases& aliases) {
  if (value.is_string()) hide_paths(value.get_ref<std::string&>(), aliases);
  for (std::size_t i = 0; value.is_array() && i < value.size(); ++i) hide_paths_in(value[i], aliases);
  if (!value.is_object()) return;
  Json::object_t members;
  for (auto& [key, member] : value.get_ref<Json::object_t&>()) {
    std::string name = key;
    hide_paths(name, aliases);
    hide_paths_in(member, aliases);
    members.emplace_back(std::move(name), std::move(member));
  }
  value = std::move(members);
}

}  // namespace

void TestResult::put_in(const os::PathAliases& aliases) {
  for (std::string* text : {&file, &env, &reason}) hide_paths(*text, aliases);
  for (Names* lines : {&log_tail, &earlier_failures, &warnings}) hide_paths(*lines, aliases);
  for (Mismatch& failure : failures) {
    hide_paths(failure.check, aliases);
    hide_paths(failure.expected, aliases);
    hide_paths_in(failure.actual, aliases);
    hide_paths(failure.differences, aliases);
  }
  for (StepResult& step : steps) {
    hide_paths(step.log, aliases);
    hide_paths(step.text, aliases);
    if (step.source.find_first_of("/\\") == std::string::npos) continue;
    Json source = Json::parse(step.source);
    hide_paths_in(source, aliases);
    step.source = to_text(source);
  }
  for (auto& value : gathered.values) hide_paths_in(value.second, aliases);
  for (auto& series : gathered.series) {
    for (auto& sample : series.second) hide_paths_in(sample.second, aliases);
  }
  for (auto& event : gathered.events) hide_paths(event.second, aliases);
  if (map) {
    hide_paths(map->caption, aliases);
    hide_paths(map->finding, aliases);
    for (PlaceMap::Mark& mark : map->marks) hide_paths(mark.label, aliases);
  }
  for (Excerpt& source : sources) {
    hide_paths(source.file, aliases);
    hide_paths(source.lines, aliases);
  }
  if (trace) {
    hide_paths(trace->replay_differs, aliases);
    for (Trace::Moment& moment : trace->moments) {
      for (std::string* text : {&moment.text, &moment.place, &moment.code}) hide_paths(*text, aliases);
      hide_paths_in(moment.values, aliases);
      hide_paths_in(moment.things, aliases);
      hide_paths(moment.log, aliases);
    }
  }
  if (!crash) return;
  hide_paths(crash->stack, aliases);
  hide_paths(crash->log_tail, aliases);
}

void TestResult::cut_for_display() {
  constexpr std::size_t most_frames = 100;
  reason = shortened(reason, 8 * longest_reason);
  for (Mismatch& failure : failures) {
    failure.check = shortened(failure.check, longest_value);
    failure.expected = shortened(failure.expected, longest_value);
    modproof::cut_for_display(failure.actual, longest_value);
  }
  for (auto& value : gathered.values) modproof::cut_for_display(value.second, longest_value);
  if (!crash) return;
  crash->stack.resize(std::min(crash->stack.size(), most_frames));
  for (std::string& frame : crash->stack) frame = shortened(frame, longest_frame);
}

Report Report::published() const {
  const os::PathAliases& aliases = os::PathAliases::of_user();
  Report report = *this;
  hide_paths(report.errors, aliases);
  hide_paths(report.notes, aliases);
  for (auto& list : report.lists) hide_paths(list.second, aliases);
  for (BatchResult& batch : report.batches) hide_paths(batch.env, aliases);
  for (TestResult& test : report.tests) test.put_in(aliases);
  return report;
}

}  // namespace modproof
