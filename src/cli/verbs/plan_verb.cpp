#include "cli/common_flags.hpp"
#include "cli/progress.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "runner/report/text.hpp"

namespace modproof::cli {
namespace {

Names addons_of(const Plan& plan, const Batch& batch) {
  Names ids;
  for (const Addon* addon : batch.spec->addons) ids.push_back(addon->id);
  return ids.empty() ? plan.tests[batch.tests.front()].test->body->addons : ids;
}

Json to_json(const Plan& plan) {
  Json batches = Json::array();
  for (const Batch& batch : plan.batches) {
    Json tests = Json::array();
    for (const std::size_t number : batch.tests) {
      const PlannedTest& test = plan.tests[number];
      tests.push_back({{"suite", test.suite->name},
                       {"id", test.test->id},
                       {"unavailable", text_or_null(test.obstacle)},
                       {"skip", text_or_null(test.test->body->skip)}});
    }
    batches.push_back({{"env", batch.spec->environment.label()},
                       {"addons", addons_of(plan, batch)},
                       {"starts", batch.starts},
                       {"graphics", batch.spec->graphics},
                       {"alone", batch.runs_alone},
                       {"tests", std::move(tests)}});
  }
  return {
      {"tests", plan.tests.size()}, {"game_starts", plan.game_starts()},
      {"jobs", plan.jobs},          {"isolation", isolation_names().at(static_cast<std::size_t>(plan.isolation))},
      {"notes", plan.notes},        {"batches", std::move(batches)}};
}

void print_batch(const Plan& plan, const Batch& batch) {
  const Names addons = addons_of(plan, batch);
  std::string text =
      fmt::format("  {}  ({}{}{}{})", batch.spec->environment.label(), addons.empty() ? "no addon" : join(addons),
                  batch.spec->graphics ? "; graphics" : "", batch.runs_alone ? "; alone" : "",
                  batch.starts ? "" : "; no start");
  for (const std::size_t number : batch.tests) {
    const PlannedTest& test = plan.tests[number];
    const std::string& skip = test.test->body->skip;
    text += fmt::format("\n    {}{}", one_line(test.test->id),
                        test.runs() ? "" : fmt::format("  {}", skip.empty() ? test.obstacle : "skipped: " + skip));
  }
  print(text);
}

int show_plan(const PlanFlags& flags) {
  Progress progress;
  const Planned planned(flags.resolved(), {}, progress);
  if (flags.json) {
    print_json(to_json(planned.plan));
  } else {
    print_plan(planned.plan);
  }
  return 0;
}

}  // namespace

void print_plan(const Plan& plan) {
  print(fmt::format("modproof plan: {}; isolation: {}", describe(plan),
                    isolation_names().at(static_cast<std::size_t>(plan.isolation))));
  for (const Batch& batch : plan.batches) print_batch(plan, batch);
  for (const std::string& note : plan.notes) print("note: " + note);
}

void add_plan(Flags program) {
  const Flags verb = program.verb("plan", "Shows what would run, in how many starts, and what is unavailable");
  options_for(verb, show_plan).add_to(verb);
}

}  // namespace modproof::cli
