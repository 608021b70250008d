#pragma once

#include "game.hpp"

namespace supertuxkart {

// Which kart `which`, a number or "player", is.
std::size_t index_of_kart(const Game& game, const Value& which);

// Serves the values of car[] that are the kart's own, whatever it takes part in.
void add_kart_values(const Game& game);

}  // namespace supertuxkart
