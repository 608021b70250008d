#pragma once

#include "runner/plan/plan.hpp"
#include "runner/run/game.hpp"

namespace modproof {

// Carries one test out in a ready game, and fills in its verdict. Throws only Interrupted.
// Returns whether the game can serve another test.
bool run_test(Game& game, const PlannedTest& planned, const Pack& pack, TestResult& result);

}  // namespace modproof
