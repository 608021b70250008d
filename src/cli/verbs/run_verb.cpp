#include "cli/annotations.hpp"
#include "cli/common_flags.hpp"
#include "cli/progress.hpp"
#include "cli/shell/shell.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "cli/watch.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"
#include "runner/report/run_folder.hpp"
#include "runner/run/covered_files.hpp"

namespace modproof::cli {
namespace {

struct RunFlags {
  PlanFlags plan;
  RunOptions run;
  bool watch = false;
  bool pause_on_failure = false;
};

// What the run itself writes is no change to watch for.
class WatchingProgress : public Progress {
 public:
  WatchingProgress(bool json, Watch* watch) : Progress(json), watch_(watch) {}

  void on_file_written(const fs::path& file) override {
    if (watch_ != nullptr) watch_->accept(file);
  }

 private:
  Watch* watch_;
};

// So that a report of an earlier run, or none, is not what CI finds in --out.
int refuse(const RunFlags& flags, const std::exception& error, Report& report) {
  print_error(error);
  annotate(error.what());
  report.errors.push_back(os::describe(error));
  write_job_summary(report);
  report.was_busy = dynamic_cast<const Busy*>(&error) != nullptr;
  if (!flags.run.out.empty()) write_refusal(report, flags.run.out);
  if (flags.plan.json) print_report(report, flags.run.out, true);
  return report.exit_code();
}

void pause_in_shell(const TestResult& test, const Game::Address& game) {
  if (game.endpoint.empty()) return;
  print_aside(fmt::format(
      "\n{}/{} did not pass: {}\nIts game is paused, as process {}. Leave the shell to go on.\nendpoint: {}",
      test.suite, test.title(), test.reason, game.process, game.endpoint));
  try {
    Shell(game.endpoint).run();
  } catch (const os::Disconnected& lost) {
    print_error(lost);
  }
}

// Notes what did not pass in `flags`, to come first the next time.
int run_once(RunFlags& flags, Watch* watch) {
  RunOptions options = flags.run;
  options.started = utc_timestamp();
  options.started_ms = os::real_ms();
  Report report{.started = options.started, .seed = flags.plan.request.seed};
  WatchingProgress progress(flags.plan.json, watch);
  std::optional<Planned> planned;
  try {
    const RunRequest request = flags.plan.resolved();
    if (request.plan.headed && !os::has_display())
      throw Error("--headed needs a display, and this session has none");
    report.shard = request.plan.selection.shard.index;
    report.shards = request.plan.selection.shard.count;
    options.flags_to_repeat = flags_to_repeat(request.game, request.seed, options.passed_variables) +
                              (request.plan.attach ? " --attach" : "");
    planned.emplace(request, options, progress);
    if (options.coverage) CoveredFiles::require_some(*planned->workspace);
  } catch (const Interrupted&) {
    report.interrupted = true;
    if (!flags.run.out.empty()) write_refusal(report, flags.run.out);
    throw;
  } catch (const std::exception& error) {
    return refuse(flags, error, report);
  }
  for (const Batch& batch : watch != nullptr ? planned->plan.batches : std::vector<Batch>()) {
    for (const Addon* addon : batch.spec->addons) watch->add(addon->folder);
  }
  report = execute(planned->plan, options, progress);
  progress.finish(report);
  flags.plan.request.plan.first.clear();
  for (const TestResult& test : report.tests) {
    if (test.status == Status::fail || test.status == Status::error)
      flags.plan.request.plan.first.insert(test.suite + "/" + test.id);
  }
  return report.exit_code();
}

int run_tests(const RunFlags& given) {
  RunFlags flags = given;
  if (flags.pause_on_failure) {
    flags.run.on_failure = pause_in_shell;
    flags.plan.request.plan.jobs = 1;
  }
  if (!flags.watch) return run_once(flags, nullptr);
  Watch watch(flags.run.out);
  for (const std::string& path : flags.plan.request.paths.empty() ? Names{"."} : flags.plan.request.paths)
    watch.add(path);
  while (run_once(flags, &watch) != exit_interrupted) {
    print_aside("Watching for changes. Ctrl-C ends this.");
    watch.await_change();
  }
  return exit_interrupted;
}

}  // namespace

void add_run(Flags program) {
  const Flags verb = program.verb("run", "Runs the tests");
  RunFlags& options = options_for(verb, run_tests);
  options.plan.add_to(verb);
  verb.text("--out", "DIR", options.run.out, "Where the report goes (default: modproof-out/<time>)");
  verb.number(
      "--retries", 0, 100, [&](std::int64_t n) { options.run.retries = static_cast<std::size_t>(n); },
      "Runs a failed test again; a later pass is marked flaky");
  verb.duration("--hang-timeout", options.run.hang_timeout_s,
                "Real time without a frame that counts as a hang (default: 60s)");
  verb.flag("--skip-unavailable", options.run.skip_unavailable,
            "Skips tests that lack a row, an addon or a fixture");
  verb.flag("--deny-warnings", options.run.denies_warnings, "Fails a test in which the game logs a warning");
  verb.flag("--coverage", options.run.coverage,
            "Writes lcov.info, with the lines of the addon's scripts that have run");
  verb.flag("--no-trace", options.run.has_no_trace, "Keeps no trace of a failure, and does not replay it");
  verb.flag("--realtime", options.run.realtime, "Runs no faster than real time");
  verb.flag("--update-frames", options.run.update_frames,
            "Writes the pictures of frame checks that are missing or differ");
  verb.flag("--watch", options.watch, "Runs again when an addon or a test changes, failures first");
  verb.flag("--pause-on-failure", options.pause_on_failure,
            "Opens the shell on the game of a test that does not pass");
  add_variable_flag(verb, options.run.passed_variables);
  add_lock_flags(verb, options.run.patience, "30m");
}

}  // namespace modproof::cli
