#pragma once

#include "runner/run/execute.hpp"

namespace modproof {

// What is to be run, and on what.
struct RunRequest {
  Names paths;
  GameChoice game;
  PlanOptions plan;
  std::int64_t seed = 1;
};

// The tests that a request leads to, collected and planned. That may take a start of the game, which runs the
// scripts to tell which tests they have. Throws all that is wrong with the files, Busy or Interrupted.
struct Planned {
  Planned(const RunRequest& request, const RunOptions& options, RunObserver& observer);

  std::unique_ptr<Workspace> workspace;
  Plan plan;
};

}  // namespace modproof
