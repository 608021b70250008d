#pragma once

#include "runner/installation/doctor.hpp"

namespace modproof {

// Runs the small game that comes with modproof, in a folder of its own, and tells what works. `wine` is for the
// Windows build of that game on Linux.
std::vector<Finding> run_self_test(const std::optional<os::Wine>& wine);

}  // namespace modproof
