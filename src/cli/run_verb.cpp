#include "cli/planned_run.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "runner/report/run_folder.hpp"

namespace modproof::cli {
namespace {

// So that a report of an earlier run, or none, is not what CI finds in --out.
int refuse(const RunFlags& flags, const std::exception& error, Report& report) {
  print_error(error);
  report.errors.push_back(os::describe(error));
  if (!flags.out.empty()) write_refusal(report, flags.out);
  if (flags.plan.json) print_report(report, flags.out, true);
  return exit_error;
}

int run_tests(const RunFlags& flags) {
  const double begun_ms = os::real_ms();
  Report report = blank_report(flags.plan);
  std::optional<Planned> planned;
  try {
    const PlanOptions options = flags.plan.resolved();
    if (options.headed && !os::has_display()) throw Error("--headed needs a display, and this session has none");
    report.shard = options.selection.shard.index;
    report.shards = options.selection.shard.count;
    planned.emplace(flags.plan);
  } catch (const std::exception& error) {
    return refuse(flags, error, report);
  }
  return carry_out(*planned, flags, std::move(report), begun_ms).exit_code();
}

}  // namespace

void add_run(Flags program) {
  const Flags verb = program.verb("run", "Runs the tests");
  RunFlags& options = options_for(verb, run_tests);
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
  add_lock_flags(verb, options.patience, "30m");
}

}  // namespace modproof::cli
