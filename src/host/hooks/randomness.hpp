#pragma once

#include <cstdint>

namespace modproof::host::hooks {

// From now on, what a game draws from std::random_device, and LuaJIT for the order of its tables, follows the seed.
void seed_randomness(std::int64_t seed);

// For the hooks of each system.
bool is_randomness_seeded();
std::uint64_t draw_by_seed();

}  // namespace modproof::host::hooks
