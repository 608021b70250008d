#include "runner/run/execute.hpp"

#include <algorithm>
#include <atomic>
#include <span>
#include <thread>

#include "os/files/files.hpp"
#include "runner/report/run_folder.hpp"
#include "runner/run/covered_files.hpp"
#include "runner/run/polled_start.hpp"
#include "runner/run/ready_game.hpp"
#include "runner/run/repeat_command.hpp"

namespace modproof {
namespace {

class BatchRunner {
 public:
  BatchRunner(RunContext& context, const RunOptions& options) : context_(context), options_(options) {}

  void run_all() {
    const Plan& plan = context_.plan;
    std::vector<const Batch*> together;
    std::vector<const Batch*> alone;
    for (const Batch& batch : std::span(plan.batches).first(plan.game_starts()))
      (batch.runs_alone ? alone : together).push_back(&batch);
    if (plan.jobs > 1) std::ranges::stable_sort(together, std::greater(), &Batch::work);
    std::ranges::stable_partition(together, &Batch::is_urgent);
    run_side_by_side(together, plan.jobs);
    context_.rules.draws_all = true;
    run_again(plan.jobs);
    run_side_by_side(alone, 1);
    run_again(1);
    std::ranges::sort(context_.report.batches, {}, &BatchResult::index);
  }

 private:
  // With graphics, a test may get far enough to need a pad.
  void run_again(std::size_t jobs) {
    while (!lacking_.empty() && !context_.report.interrupted) run_with_more(std::exchange(lacking_, {}), jobs);
  }

  void run_with_more(const std::map<std::size_t, Lacks>& tests, std::size_t jobs) {
    const Plan& plan = context_.plan;
    const Pack& pack = plan.workspace->pack;
    if (const auto lack = options_.make_start ? std::nullopt : lack_of_graphics(pack, plan.variant.game)) {
      for (const auto& [number, lacked] : tests) {
        TestResult& result = context_.report.tests[number];
        result.status = options_.skip_unavailable ? Status::skipped : Status::error;
        result.reason = *lack;
        context_.observer.on_test_done(result);
      }
      return;
    }
    const std::vector<Batch> batches = plan.batches_with_more(tests);
    std::vector<const Batch*> all;
    for (const Batch& batch : batches) all.push_back(&batch);
    is_as_planned_ = false;
    run_side_by_side(all, jobs);
    is_as_planned_ = true;
  }

  void run(const Batch& batch) {
    const Plan& plan = context_.plan;
    const auto index =
        is_as_planned_ ? std::optional(static_cast<std::size_t>(&batch - plan.batches.data()) + 1) : std::nullopt;
    ReadyGame game(context_, *batch.spec, batch.isolation, batch.tests.size() > 1, index);
    for (const std::size_t number : batch.tests) {
      const PlannedTest& planned = plan.tests[number];
      const Lacks lacked =
          planned.runs() ? game.run(planned, context_.report.tests[number], number != batch.tests.back()) : Lacks();
      if (!lacked) continue;
      const std::lock_guard lock(context_.mutex);
      lacking_[number] = lacked;
    }
  }

  void run_side_by_side(const std::vector<const Batch*>& batches, std::size_t jobs) {
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      const os::StoppedBy stoppable(options_.stop);
      try {
        for (std::size_t taken = 0; (taken = next++) < batches.size();) run(*batches[taken]);
      } catch (const Interrupted&) {
        const std::lock_guard lock(context_.mutex);
        context_.report.interrupted = true;
      } catch (const std::exception& error) {
        const std::lock_guard lock(context_.mutex);
        context_.report.errors.emplace_back(error.what());
      }
    };
    std::vector<std::jthread> helpers;
    for (std::size_t i = 1; i < std::min(jobs, batches.size()); ++i) helpers.emplace_back(work);
    work();
  }

  RunContext& context_;
  const RunOptions& options_;
  std::map<std::size_t, Lacks> lacking_;  // by the test's number
  bool is_as_planned_ = true;             // the batches in hand
};

// Every test that could have run gets the reason why it did not.
void give_up(const std::exception& error, Status status, const std::string& reason, Report& report) {
  report.errors.push_back(os::describe(error));
  for (TestResult& test : report.tests) {
    if (test.status != Status::not_run) continue;
    test.status = status;
    test.reason = reason;
  }
}

void run_in_game(const Plan& plan, const RunOptions& options, const TestRules& rules, RunObserver& observer,
                 Report& report) {
  const Pack& pack = plan.workspace->pack;
  const auto run_with = [&](const StartMaker& make_start) {
    RunContext context{plan, make_start, rules, options.retries, options.hang_timeout_s * 1000, observer, report};
    // A replay would count its lines twice, wait for a person again, or take as long as the test.
    if (options.coverage || options.on_failure || options.realtime || options.update_frames || !options.is_own_run)
      context.replays_left = 0;
    BatchRunner(context, options).run_all();
  };
  try {
    const auto covered = options.coverage ? std::optional<CoveredFiles>(*plan.workspace) : std::nullopt;
    if (options.make_start) return run_with(options.make_start);
    if (plan.options.attach)
      return run_with([&](const StartOrder& order) { return std::make_unique<AttachedStart>(pack, order.output); });
    const Installation game =
        plan.variant.game ? *plan.variant.game : Installation::require(pack, plan.workspace->game_dir);
    const auto lock = GameLock::take_if_needed(pack, game, options.purpose, options.patience,
                                               [&](const std::string& news) { observer.on_news(news); });
    if (options.before_first_start) options.before_first_start(pack, game);
    GameSetup setup{pack,       game,          plan.variant.seed,       plan.options.headed, options.realtime,
                    lock.get(), options.swaps, options.passed_variables};
    if (covered) setup.covered_files = covered->paths();
    run_with([&](const StartOrder& order) { return StagedStart::make(setup, order); });
    if (covered) covered->gather(report);
    // A run that could not put the player's files back must not end well.
    if (const auto news = finish_journal(lock.get(), pack)) report.notes.push_back(*news);
  } catch (const Interrupted&) {
    report.interrupted = true;
  } catch (const Busy& busy) {
    report.was_busy = true;
    give_up(busy, Status::not_run, "the game was in use", report);
  } catch (const std::exception& error) {
    give_up(error, Status::error, plan.variant.game ? "the game could not be started" : "the game is not installed",
            report);
  }
}

void expect_refusal(TestResult& test) {
  if (test.status == Status::error && test.is_refused) {
    test.status = Status::pass;
    test.reason = "as expected, " + test.reason;
  } else if (test.status == Status::pass) {
    test.status = Status::fail;
    test.reason = "it ran, but the manifest expects a refusal";
    test.failures.push_back({"expect_refusal", "a refusal", "a pass"});
  }
}

}  // namespace

TestResult blank_result(const PlannedTest& planned, const Plan& plan, const RunOptions& options) {
  const TestBody& body = *planned.test->body;
  TestResult result{.suite = planned.suite->name,
                    .id = planned.test->id,
                    .file = planned.suite->place().string(),
                    .tags = body.tags,
                    .order = planned.order,
                    .repetition = planned.repetition,
                    .env = plan.options.attach ? "attached" : planned.test->environment.label(),
                    .reason = "the run ended before this test did"};
  for (const Step& step : body.steps)
    result.steps.push_back({.source = step.source, .text = shortened(step.action->text(), 200)});
  // What told its suite from another of that name is gone when the file runs alone.
  const std::string id = result.suite.find('@') == std::string::npos ? result.suite + "/" + result.id : result.id;
  result.command =
      fmt::format("modproof run {}{}{}", path_to_type(result.file),
                  body.unlisted.empty() ? " --id " + os::quoted_for_shell(id) : "", options.flags_to_repeat);
  if (!body.skip.empty()) {
    result.status = Status::skipped;
    result.reason = body.skip;
  } else if (!planned.obstacle.empty()) {
    result.status = planned.is_unavailable && options.skip_unavailable ? Status::skipped : Status::error;
    result.reason = planned.obstacle;
    result.is_refused = planned.test->environment.refusal() == planned.obstacle;
  }
  return result;
}

Report blank_report(const Plan& plan, const RunOptions& options, const fs::path& folder) {
  const Pack& pack = plan.workspace->pack;
  Report report{.folder = folder,
                .run = os::normal_path(folder).filename().string(),
                .started = options.started,
                .game = pack.id,
                .game_build = plan.variant.game ? plan.variant.game->bindings.version() : "",
                .seed = plan.variant.seed,
                .shard = plan.options.selection.shard.index,
                .shards = plan.options.selection.shard.count,
                .selection = plan.fingerprint,
                .content = plan.content,
                .notes = plan.notes};
  if (!options.out.empty() && is_taken_for_addon(options.out, {pack}))
    report.notes.push_back(fmt::format(
        "the game would take {0} for a mod: remove it before you play, or write --out .{0}", options.out));
  if (options.coverage) report.coverage.emplace();
  report.tests.reserve(plan.tests.size());
  for (const PlannedTest& planned : plan.tests) report.tests.push_back(blank_result(planned, plan, options));
  return report;
}

Report execute(const Plan& plan, const RunOptions& options, RunObserver& observer) {
  const os::StoppedBy stoppable(options.stop);
  os::heed_interrupt();
  const RunFolder folder =
      make_run_folder(options.out.empty() ? make_results_folder({plan.workspace->pack}) : fs::path(options.out));
  Report report = blank_report(plan, options, folder.path);
  observer.on_planned(plan, report);
  // The other shards of a --last-failed run must still find the same list.
  const Report* const remembered = plan.options.selection.only && report.shards > 1 ? nullptr : &report;
  // What stands if we are killed: no pass, and no report of an earlier run.
  report.interrupted = true;
  write_results(report, folder.path);
  report.interrupted = false;
  if (options.is_own_run) remember_run(folder.path, remembered);

  FrameUpdates updates;
  const TestRules rules{options.denies_warnings, options.update_frames ? &updates : nullptr,
                        options.on_failure,      false,
                        !options.has_no_trace,   {},
                        options.keeps_traces};
  if (plan.game_starts() > 0) run_in_game(plan, options, rules, observer, report);
  if (options.expects_refusal) std::ranges::for_each(report.tests, expect_refusal);
  for (const std::string& file : updates.written) {
    report.notes.push_back("wrote the picture " + file);
    observer.on_file_written(file);
  }

  report.conclude();
  report.ms = os::real_ms() - options.started_ms;
  try {
    write_results(report, folder.path);
  } catch (const Error& error) {
    report.errors.emplace_back(error.what());
  }
  if (options.is_own_run) remember_run(folder.path, remembered);
  return report;
}

}  // namespace modproof
