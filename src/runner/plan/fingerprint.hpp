#pragma once

#include "runner/plan/plan.hpp"

namespace modproof {

// Of the pack, and of the suites, addons and fixtures of these tests. It is the same on any machine, in any folder.
std::string fingerprint_of_content(const std::vector<PlannedTest>& tests, const Pack& pack,
                                   const std::optional<Installation>& game);

}  // namespace modproof
