#pragma once

#include <vector>

#include "protocol/json.hpp"

namespace modproof {

// A test file as people write one: a line for each key, and for each step and check. `head` has the keys before
// "tests".
std::string suite_text(const Json& head, const std::vector<Json>& tests);

}  // namespace modproof
