#pragma once

#include <vector>

#include "runner/plan/plan.hpp"

namespace modproof {

// The tests that the tags and ids select, the shard aside. Throws if there are none, or a tag or id is unknown.
std::vector<std::pair<const Suite*, const Test*>> select_tests(const std::vector<Suite>& suites,
                                                               const Selection& selection);

// The shard, from 0, of each test, given the number of its group. Groups stay whole where the balance allows.
// It depends on nothing but its arguments, so every machine finds the same split.
std::vector<std::size_t> assign_shards(const std::vector<std::size_t>& group_of_test, std::size_t shards);

}  // namespace modproof
