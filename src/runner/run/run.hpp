#pragma once

#include <functional>

#include "runner/plan/plan.hpp"
#include "runner/report/report.hpp"
#include "runner/run/frame_check.hpp"
#include "runner/run/game.hpp"
#include "runner/session/game_process.hpp"

namespace modproof {

struct RunOptions {
  fs::path folder;
  std::size_t retries = 0;
  double hang_timeout_ms = 60'000;
  bool skip_unavailable = false;
  bool denies_warnings = false;
  FrameUpdates* frame_updates = nullptr;
  std::function<void(const TestResult&, const Game::Address&)> on_failure;  // while that test's game is still there
};

// Told of a run's progress, by one thread at a time.
class RunObserver {
 public:
  virtual ~RunObserver() = default;
  virtual void on_start(const std::string& label) = 0;
  virtual void on_test_begun(const TestResult& test) = 0;
  virtual void on_test_done(const TestResult& test) = 0;
};

// Puts every planned test in the report: those that cannot run with their verdict, the others as not run.
void list_tests(const Plan& plan, const RunOptions& options, Report& report);

// As `run_plan`, in a game that the player has started. Nothing of the player's is written.
void run_attached(const Plan& plan, const Pack& pack, const RunOptions& options, RunObserver& observer,
                  Report& report);
// Runs the tests that `list_tests` left open.
void run_plan(const Plan& plan, const GameSetup& setup, const RunOptions& options, RunObserver& observer,
              Report& report);

}  // namespace modproof
