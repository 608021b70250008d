#include <algorithm>
#include <span>

#include "cli/common_flags.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "runner/report/run_folder.hpp"
#include "runner/report/text.hpp"

namespace modproof::cli {
namespace {

struct Options {
  PlanFlags plan;
  RunOptions run;
  std::string out;
  double hang_timeout_s = 60;
  bool realtime = false;
};

// The other shards of a --last-failed run must still find the same list.
void remember(const Options& options, const fs::path& folder, const Report& report) {
  remember_run(folder, options.plan.last_failed && report.shards > 1 ? nullptr : &report);
}

// So that a report of an earlier run, or none, is not what CI finds in --out.
int refuse(const Options& options, const std::exception& error, Report& report) {
  print_error(error);
  report.errors.emplace_back(error.what());
  if (!options.out.empty()) write_refusal(report, options.out);
  if (options.plan.json) print_report(report, options.out, true);
  return exit_error;
}

void announce(const Plan& plan, const Report& report, bool json) {
  (json ? print_aside : print)("modproof: " + describe(plan));
  for (const std::string& note : report.notes) print_aside("note: " + note);
  for (const PlannedTest& test : plan.tests) {
    if (!test.obstacle.empty() && test.test->body->skip.empty())
      print_aside(fmt::format("{}: {}", test.test->id, test.obstacle));
  }
}

// Every test that could have run gets the reason why the game cannot start.
void blame_on_game(const Error& error, Report& report) {
  report.errors.emplace_back(error.what());
  for (TestResult& test : report.tests) {
    if (test.status != Status::not_run) continue;
    test.status = Status::error;
    test.reason = "the game is not installed";
  }
}

int run_tests(const Options& options) {
  const double begun_ms = os::real_ms();
  Report report{.started = utc_timestamp(), .seed = options.plan.options.seed};
  std::unique_ptr<Workspace> workspace;
  std::optional<Installation> game;
  Plan plan;
  try {
    const PlanOptions plan_options = options.plan.resolved();
    if (plan_options.headed && !os::has_display())
      throw Error("--headed needs a display, and this session has none");
    report.shard = plan_options.selection.shard.index;
    report.shards = plan_options.selection.shard.count;
    workspace = Workspace::with_suites(options.plan.paths, options.plan.game);
    for (const std::string& warning : workspace->warnings) print_aside(warning);
    report.game = workspace->pack.id;
    game = Installation::find(workspace->pack, workspace->game_dir);
    plan = Plan::make(*workspace, game, plan_options);
  } catch (const Error& error) {
    return refuse(options, error, report);
  }

  RunOptions run = options.run;
  run.hang_timeout_ms = options.hang_timeout_s * 1000;
  run.folder = make_run_folder(options.out);
  report.run = os::normal_path(run.folder).filename().string();
  report.selection = plan.fingerprint;
  report.notes = plan.notes;
  list_tests(plan, run, report);
  announce(plan, report, options.plan.json);

  // What stands if we are killed: no pass, and no report of an earlier run.
  report.interrupted = true;
  report.write(run.folder);
  report.interrupted = false;
  remember(options, run.folder, report);

  try {
    if (!game && plan.game_starts() > 0) game = Installation::require(workspace->pack, workspace->game_dir);
  } catch (const Error& error) {
    blame_on_game(error, report);
  }
  if (game) {
    report.game_build = game->bindings.version();
    Progress progress(static_cast<std::size_t>(std::ranges::count_if(plan.tests, &PlannedTest::runs)));
    run_plan(plan, {workspace->pack, *game, report.seed, options.plan.options.headed, options.realtime}, run,
             progress, report);
  }
  report.conclude();
  report.ms = os::real_ms() - begun_ms;
  report.write(run.folder);
  remember(options, run.folder, report);
  for (const std::string& note : std::span(report.notes).subspan(plan.notes.size())) print_aside("note: " + note);
  print_report(report, run.folder, options.plan.json);
  return report.exit_code();
}

}  // namespace

void add_run(Flags program) {
  const Flags verb = program.verb("run", "Runs the tests");
  Options& options = options_for(verb, run_tests);
  options.plan.add_to(verb);
  verb.text("--out", "DIR", options.out, "Where the report goes (default: modproof-out/<time>)");
  verb.number(
      "--retries", 0, 100, [&](std::int64_t n) { options.run.retries = static_cast<std::size_t>(n); },
      "Runs a failed test again; a later pass is marked flaky");
  verb.duration("--hang-timeout", options.hang_timeout_s,
                "Real time without a frame that counts as a hang (default: 60s)");
  verb.flag("--skip-unavailable", options.run.skip_unavailable,
            "Skips tests that lack a row, an addon or a fixture");
  verb.flag("--realtime", options.realtime, "Runs no faster than real time");
}

}  // namespace modproof::cli
