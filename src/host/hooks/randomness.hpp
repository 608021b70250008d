// What would make one run differ from the next: chance, addresses and the names of folders.
#pragma once

#include <cstdint>

#include "os/files/path_aliases.hpp"

namespace modproof::host::hooks {

// From now on, what a game draws from the system follows the seed. With `by_caller`, each place in the program that
// calls rand() has numbers of its own, so that code which runs only with graphics takes none of the logic's.
void seed_randomness(std::int64_t seed, bool by_caller);

// For the hooks of each system.
bool is_randomness_seeded();
bool does_each_caller_draw();
std::uint64_t draw_by_seed();
std::uint64_t mixed(std::uint64_t bits);

// Lua orders a table by the addresses of its keys, and those depend on every text that it has seen. So LuaJIT's
// memory gets the same place in every run, and a folder the same name, also once the game has resolved its links.
void steady_addresses_and_paths(const os::PathAliases& names);
// Whether they are, by that or by the system.
bool are_addresses_steady();

}  // namespace modproof::host::hooks
