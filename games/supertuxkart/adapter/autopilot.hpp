// The game's own AI at the wheel of the player's kart.
#pragma once

#include "game.hpp"

namespace supertuxkart {

bool is_on_autopilot(const Game& game);
void set_autopilot(const Game& game, bool on);

}  // namespace supertuxkart
