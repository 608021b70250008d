#pragma once

#include <filesystem>

#include "game.hpp"

// Without graphics the game decodes no texture. These have it do so, and it logs a fault for one that is damaged.
namespace supertuxkart {

void decode_texture(const Game& game, const std::filesystem::path& file);

// Only those that a model in the folder names: no player meets the others.
void decode_textures_of_models(const Game& game, const std::filesystem::path& folder);

}  // namespace supertuxkart
