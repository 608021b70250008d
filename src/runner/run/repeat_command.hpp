// Commands that the user is to type.
#pragma once

#include "runner/suite/workspace.hpp"

namespace modproof {

// The flags that choose the game, --pass-env and --seed, each after a space, for a command that the user is to
// type.
std::string flags_to_repeat(const GameChoice& choice, std::int64_t seed, const Names& passed_variables);

// As one word of such a command, which does not name the user's home.
std::string path_to_type(const std::string& path);

}  // namespace modproof
