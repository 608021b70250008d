#pragma once

#include <stop_token>

#include "os/calendar.hpp"
#include "os/system.hpp"
#include "runner/guard/game_lock.hpp"
#include "runner/run/observer.hpp"
#include "runner/run/start.hpp"
#include "runner/run/test_run.hpp"

namespace modproof {

struct RunOptions {
  std::string out;  // empty for a new folder
  std::size_t retries = 0;
  double hang_timeout_s = 60;
  bool skip_unavailable = false;
  bool denies_warnings = false;
  bool realtime = false;
  bool coverage = false;
  bool has_no_trace = false;
  bool keeps_traces = false;
  bool is_own_run = true;  // and not a part of another verb, which --last-failed is not to know of
  bool update_frames = false;
  bool expects_refusal = false;
  Patience patience{.wait_s = 30 * 60};
  std::string purpose = "run";  // as others who want the game are told
  Swaps swaps;
  Names passed_variables;
  std::string flags_to_repeat;  // for the command that runs a test again

  std::stop_token stop;
  std::function<void(const Pack&, const Installation&)> before_first_start;  // once the game is ours
  decltype(TestRules::on_failure) on_failure;
  StartMaker make_start;  // in the place of the installed game

  // When the work began, planning included.
  std::string started = utc_timestamp();
  double started_ms = os::real_ms();
};

// A test as it stands before it has run.
TestResult blank_result(const PlannedTest& planned, const Plan& plan, const RunOptions& options);
// The same for a whole run.
Report blank_report(const Plan& plan, const RunOptions& options, const fs::path& folder);

// Runs the plan's tests on its variant, writes the results, and returns them. It prints nothing. Once it is
// stopped, it ends its games, and reports what has run. Throws only if there is no folder to write to.
Report execute(const Plan& plan, const RunOptions& options, RunObserver& observer);

}  // namespace modproof
