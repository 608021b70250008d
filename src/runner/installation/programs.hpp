// Finding the programs that a start needs.
#pragma once

#include <optional>

#include "pack/pack.hpp"

namespace modproof {

// `game_dir` may be empty. Throws an error that says how to get the game.
fs::path program_to_start(const Pack& pack, const fs::path& game_dir);

// A game that is one file with its engine, or an unpacked AppImage of one.
std::optional<fs::path> fused_program(const fs::path& game_dir);

// The one that takes the place of `program` in a start with graphics.
std::optional<fs::path> find_graphics_program(const Pack& pack, const fs::path& program);

bool has_x_server();

}  // namespace modproof
