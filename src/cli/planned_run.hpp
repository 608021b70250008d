// Carrying out a plan, for `run` and for each suite of `overnight`.
#pragma once

#include "cli/common_flags.hpp"
#include "runner/run/run.hpp"

namespace modproof::cli {

struct RunFlags {
  PlanFlags plan;
  RunOptions run;
  std::string out;
  double hang_timeout_s = 60;
  bool realtime = false;
  bool update_frames = false;
  bool watch = false;
  bool pause_on_failure = false;
  Patience patience{.wait_s = 30 * 60};

  std::string purpose = "run";
  Swaps swaps;
  Names passed_variables;
  std::function<void(const fs::path&)> on_file_written;  // outside the results
  bool expects_refusal = false;
  std::function<void(const Installation&)> before_first_start;  // once the game is ours
};

// Prints the progress and the results, and writes the report. Throws only if there is no folder to write it to.
Report carry_out(const Planned& planned, const RunFlags& flags, Report report, double begun_ms);

// A new folder for results. It is hidden where the game would take it for a part of the addon in the working
// folder.
fs::path make_results_folder(const std::vector<Pack>& packs);
bool is_taken_for_addon(const fs::path& folder, const std::vector<Pack>& packs);

// What a report holds before there is a plan.
Report blank_report(const PlanFlags& flags);

}  // namespace modproof::cli
