// `modproof explore`. docs/explore.md describes it.
#pragma once

#include "runner/run/execute.hpp"

namespace modproof {

struct Exploration {
  Report report;                    // has a test that fails for each finding
  std::vector<std::string> places;  // of those
  Names tried;
  std::size_t actions = 0;
  Names not_reached;
  Names warnings;
  fs::path found_file;

  Json to_json() const;
};

class ExploreObserver : public RunObserver {
 public:
  virtual void on_trial(const Exploration& /*so_far*/, const std::string& /*name*/, std::size_t /*waiting*/) {}
  virtual void on_finding(const TestResult& /*test*/) {}
};

// Writes its results, also once it is stopped. Throws if it cannot begin.
Exploration explore(Workspace& workspace, std::int64_t seed, std::size_t random_actions, const RunOptions& options,
                    ExploreObserver& observer);

}  // namespace modproof
