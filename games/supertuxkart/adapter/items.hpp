// What a kart holds, and can fire.
#pragma once

#include "game.hpp"

namespace supertuxkart {

std::string item_of(const Game& game, Object kart);

// One of it, in the place of what the kart held.
void give_item(const Game& game, Object kart, const std::string& name);

void set_item_count(const Game& game, Object kart, int count);

}  // namespace supertuxkart
