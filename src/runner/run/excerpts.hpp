#pragma once

#include "runner/plan/plan.hpp"
#include "runner/report/report.hpp"

namespace modproof {

// Gives a test that has not passed the lines of its own file and of its addons' that it names, and its trace the
// line of each step. `offset` is that of the step or check to blame, in a suite; 0 for none.
void add_excerpts(const PlannedTest& planned, std::uint32_t offset, TestResult& result);

// The lines of its addons that the failure names, the innermost first.
std::vector<Excerpt> lines_to_blame(const PlannedTest& planned, const TestResult& result);

}  // namespace modproof
