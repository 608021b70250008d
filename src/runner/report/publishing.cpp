// What makes a report fit to be handed on: a bounded size, and no path of the user's.

#include "os/path_aliases.hpp"
#include "runner/report/report.hpp"

namespace modproof {
namespace {

constexpr std::size_t longest_value = 4096;
constexpr std::size_t longest_sample = 200;
constexpr std::size_t longest_frame = 500;

void cut(Json& value, std::size_t most_bytes) {
  if (!value.is_structured() && !value.is_string()) return;
  if (const std::string text = display(value); text.size() > most_bytes) value = shortened(text, most_bytes);
}

void hide_paths(std::string& text) {
  if (text.find_first_of("/\\") != std::string::npos) text = os::PathAliases::of_user().in(std::move(text));
}

void hide_paths(Names& lines) {
  for (std::string& line : lines) hide_paths(line);
}

void hide_paths_in(Json& value) {
  if (value.is_string()) hide_paths(value.get_ref<std::string&>());
  if (value.is_array()) std::for_each(value.begin(), value.end(), hide_paths_in);
  if (!value.is_object()) return;
  Json::object_t members;
  for (auto& [key, member] : value.get_ref<Json::object_t&>()) {
    std::string name = key;
    hide_paths(name);
    hide_paths_in(member);
    members.emplace_back(std::move(name), std::move(member));
  }
  value = std::move(members);
}

void hide_paths(TestResult& test) {
  for (std::string* text : {&test.file, &test.env, &test.reason}) hide_paths(*text);
  for (Names* lines : {&test.log_tail, &test.earlier_failures}) hide_paths(*lines);
  for (Mismatch& failure : test.failures) {
    hide_paths(failure.check);
    hide_paths(failure.expected);
    hide_paths_in(failure.actual);
  }
  for (StepResult& step : test.steps) {
    hide_paths(step.log);
    if (step.source.find_first_of("/\\") == std::string::npos) continue;
    Json source = Json::parse(step.source);
    hide_paths_in(source);
    step.source = to_text(source);
  }
  for (auto& value : test.gathered.values) hide_paths_in(value.second);
  for (auto& series : test.gathered.series) {
    for (auto& sample : series.second) hide_paths_in(sample.second);
  }
  if (!test.crash) return;
  hide_paths(test.crash->stack);
  hide_paths(test.crash->log_tail);
}

}  // namespace

void TestResult::cut_for_display() {
  constexpr std::size_t most_frames = 100;
  reason = shortened(reason, 8 * longest_reason);
  for (Mismatch& failure : failures) {
    failure.check = shortened(failure.check, longest_value);
    failure.expected = shortened(failure.expected, longest_value);
    cut(failure.actual, longest_value);
  }
  for (auto& value : gathered.values) cut(value.second, longest_value);
  for (auto& series : gathered.series) {
    for (auto& sample : series.second) cut(sample.second, longest_sample);
  }
  if (!crash) return;
  crash->stack.resize(std::min(crash->stack.size(), most_frames));
  for (std::string& frame : crash->stack) frame = shortened(frame, longest_frame);
}

Report Report::published() const {
  Report report = *this;
  hide_paths(report.errors);
  hide_paths(report.notes);
  for (BatchResult& batch : report.batches) hide_paths(batch.env);
  for (TestResult& test : report.tests) hide_paths(test);
  return report;
}

}  // namespace modproof
