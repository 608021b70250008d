// The tests that a pack can make for an addon which has none.
#pragma once

#include "runner/addon/addon.hpp"

namespace modproof {

// Where the addon's tests begin unless they say. `addon` may be null.
Json usual_env(const Pack& pack, const Addon* addon);
// One for each thing that the addon brings, and that the pack has a first test for.
std::vector<Json> tests_of_things(const Addon& addon, const Pack& pack);

}  // namespace modproof
