#pragma once

#include "runner/sandbox/start_spec.hpp"

namespace modproof {

// The lines for the game's file of settings: the addons', and then the game's own. Empty if it has no such file.
// Throws for one that it must not or cannot get.
std::string settings_for_game(const Pack& pack, const StartSpec& spec);

}  // namespace modproof
