// `modproof bisect`. docs/bisect.md describes it.
#pragma once

#include "runner/run/execute.hpp"

namespace modproof {

struct Bisection {
  Names culprits;
  Names loaded;  // with those: what they require, and what the test cannot do without
  Names tries;
  std::size_t game_starts = 0;
  std::string conclusion;
  Report report;  // of the test with the fewest addons that tell the story

  int exit_code() const { return report.interrupted || culprits.empty() ? report.exit_code() : exit_failed; }
};

// The plan has one test. `observer` hears of each try as news. Writes its results, also once it is stopped.
Bisection bisect(Workspace& workspace, const Plan& plan, const RunOptions& options, RunObserver& observer);

}  // namespace modproof
