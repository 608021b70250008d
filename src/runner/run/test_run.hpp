#pragma once

#include "runner/plan/plan.hpp"
#include "runner/run/frame_check.hpp"
#include "runner/run/game.hpp"

namespace modproof {

struct TestRules {
  bool denies_warnings = false;
  FrameUpdates* frame_updates = nullptr;
  std::function<void(const TestResult&, const Game::Address&)> on_failure;  // while that test's game is still there
  bool draws_all = false;
  bool traces = true;
  std::vector<std::int64_t> film;  // for a replay: the frames to keep, the last first
  bool keeps_traces = false;       // of tests that pass too
  bool is_trial = false;           // nobody will look at it, so it leaves no saves and no pictures
};

// Begins the warning about a step of a lenient test.
constexpr std::string_view passed_over = "passed over step ";

struct TestEnd {
  bool is_unspoilt = false;  // the game could serve another test
  Lacks lacked;              // with any, the result is no verdict
  bool was_stopped = false;  // as it hung or flooded its log
  std::uint32_t offset = 0;  // in its suite, of the first step or check that has not worked
};

// Carries one test out in a ready game, and fills in its verdict. Throws only Interrupted.
TestEnd run_test(Game& game, const PlannedTest& planned, const Pack& pack, bool has_graphics,
                 const TestRules& rules, TestResult& result);

}  // namespace modproof
