#pragma once

#include "trails.hpp"

namespace supertuxkart {

// The answer to adapter.map: the track from above, with the trail of a kart that is stuck, or else the player's.
Value track_map(const Game& game, const Trails& trails);

}  // namespace supertuxkart
