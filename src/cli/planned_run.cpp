#include "cli/planned_run.hpp"

#include <algorithm>
#include <span>

#include "cli/annotations.hpp"
#include "cli/terminal.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"
#include "runner/guard/journal.hpp"
#include "runner/report/page.hpp"
#include "runner/report/run_folder.hpp"
#include "runner/report/text.hpp"

namespace modproof::cli {
namespace {

// The other shards of a --last-failed run must still find the same list.
void remember(const RunFlags& flags, const fs::path& folder, const Report& report) {
  remember_run(folder, flags.plan.last_failed && report.shards > 1 ? nullptr : &report);
}

void announce(const Plan& plan, const Report& report, bool json) {
  (json ? print_aside : print)("modproof: " + describe(plan));
  for (const std::string& note : report.notes) print_aside("note: " + note);
  for (const PlannedTest& test : plan.tests) {
    if (!test.obstacle.empty() && test.test->body->skip.empty())
      print_aside(fmt::format("{}: {}", one_line(test.test->id), test.obstacle));
  }
}

// Every test that could have run gets the reason why it did not.
void give_up(const std::exception& error, Status status, const std::string& reason, Report& report) {
  report.errors.push_back(os::describe(error));
  for (TestResult& test : report.tests) {
    if (test.status != Status::not_run) continue;
    test.status = status;
    test.reason = reason;
  }
}

void run_in_game(const Planned& planned, const RunFlags& flags, const RunOptions& options, Report& report) {
  const Pack& pack = planned.workspace->pack;
  const Plan& plan = planned.plan;
  try {
    const auto tests = static_cast<std::size_t>(std::ranges::count_if(plan.tests, &PlannedTest::runs));
    if (plan.is_attached) {
      Progress progress(tests);
      return run_attached(plan, pack, options, progress, report);
    }
    const Installation game =
        planned.game ? *planned.game : Installation::require(pack, planned.workspace->game_dir);
    const auto lock = GameLock::take_if_needed(pack, game, flags.purpose, flags.patience, tell_user);
    if (flags.before_first_start) flags.before_first_start(game);
    Progress progress(tests);
    run_plan(plan,
             {pack, game, report.seed, flags.plan.options.headed, flags.realtime, lock.get(), flags.swaps,
              flags.passed_variables},
             options, progress, report);
    // A run that could not put the player's files back must not end well.
    if (const auto news = finish_journal(lock.get(), pack)) report.notes.push_back(*news);
  } catch (const Interrupted&) {
    report.interrupted = true;
  } catch (const Busy& busy) {
    report.was_busy = true;
    give_up(busy, Status::not_run, "the game was in use", report);
  } catch (const std::exception& error) {
    if (plan.is_attached) return give_up(error, Status::error, "the game could not be heard", report);
    give_up(error, Status::error, planned.game ? "the game could not be started" : "the game is not installed",
            report);
  }
}

void add_commands(const RunFlags& flags, Report& report) {
  const std::string common = flags_to_repeat(flags.plan.game, report.seed, flags.passed_variables) +
                             (flags.plan.options.attach ? " --attach" : "");
  for (TestResult& test : report.tests) {
    // What told its suite from another of that name is gone when the file runs alone.
    const std::string id = test.suite.find('@') == std::string::npos ? test.suite + "/" + test.id : test.id;
    test.command =
        fmt::format("modproof run {} --id {}{}", path_to_type(test.file), os::quoted_for_shell(id), common);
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

bool is_taken_for_addon(const fs::path& folder, const std::vector<Pack>& packs) {
  const fs::path place = os::normal_path(folder);
  const auto bundles_it = [&](const ManifestFile& file) {
    const bool is_own = file.bundle == ".";
    return !file.bundle.empty() && (is_own || place.parent_path().filename() == file.bundle) &&
           fs::exists((is_own ? place.parent_path() : place.parent_path().parent_path()) / file.name);
  };
  return !place.filename().string().starts_with('.') && std::ranges::any_of(packs, [&](const Pack& pack) {
    return std::ranges::any_of(pack.addons.manifests, bundles_it);
  });
}

fs::path make_results_folder(const std::vector<Pack>& packs) {
  return make_dated_folder(is_taken_for_addon("modproof-out", packs) ? ".modproof-out" : "");
}

Report blank_report(const PlanFlags& flags) { return {.started = utc_timestamp(), .seed = flags.options.seed}; }

Report carry_out(const Planned& planned, const RunFlags& flags, Report report, double begun_ms) {
  const Plan& plan = planned.plan;
  os::heed_interrupt();
  const RunFolder folder =
      make_run_folder(flags.out.empty() ? make_results_folder({planned.workspace->pack}).string() : flags.out);
  FrameUpdates updates;
  RunOptions options = flags.run;
  options.hang_timeout_ms = flags.hang_timeout_s * 1000;
  options.folder = folder.path;
  options.frame_updates = flags.update_frames ? &updates : nullptr;
  report.run = os::normal_path(folder.path).filename().string();
  report.game = planned.workspace->pack.id;
  report.game_build = planned.game ? planned.game->bindings.version() : "";
  report.selection = plan.fingerprint;
  report.content = plan.content;
  report.notes = plan.notes;
  if (!flags.out.empty() && is_taken_for_addon(flags.out, {planned.workspace->pack})) {
    report.notes.push_back(fmt::format(
        "the game would take {0} for a mod: remove it before you play, or write --out .{0}", flags.out));
  }
  list_tests(plan, options, report);
  add_commands(flags, report);
  announce(plan, report, flags.plan.json);
  const std::size_t announced = report.notes.size();

  // What stands if we are killed: no pass, and no report of an earlier run.
  report.interrupted = true;
  write_results(report, folder.path);
  report.interrupted = false;
  remember(flags, folder.path, report);

  if (plan.game_starts() > 0) run_in_game(planned, flags, options, report);
  if (flags.expects_refusal) std::ranges::for_each(report.tests, expect_refusal);
  for (const std::string& file : updates.written) {
    report.notes.push_back("wrote the picture " + file);
    if (flags.on_file_written) flags.on_file_written(file);
  }
  report.conclude();
  report.ms = os::real_ms() - begun_ms;
  try {
    write_results(report, folder.path);
  } catch (const Error& error) {
    report.errors.emplace_back(error.what());
  }
  remember(flags, folder.path, report);
  for (const std::string& note : std::span(report.notes).subspan(announced)) print_aside("note: " + note);
  annotate(plan, report);
  print_report(report, folder.path, flags.plan.json);
  if (report.count(Status::fail) > 0)
    print_aside("To see what went wrong, open " + page_file(folder.path).string());
  return report;
}

}  // namespace modproof::cli
