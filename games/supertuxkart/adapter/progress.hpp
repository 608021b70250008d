// How far a kart has got along the driveline.
#pragma once

#include <optional>

#include "game.hpp"

namespace supertuxkart {

inline void require_laps(const Game& game) {
  game.running_world();
  if (!game.has_laps()) throw modproof::absent("there are no laps here");
}

inline float lap_length(const Game& game) {
  require_laps(game);
  return game.call<float>("track.length", game.track_named(game.track()));
}

// Over all laps, and negative on the grid. As for the ranks, a kart that has missed a check line gets no further.
// `before` is the distance of a moment ago.
inline float distance_of(const Game& game, std::size_t index, std::optional<float> before) {
  const float length = lap_length(game);
  const int laps = game.call<int>("world.finished_laps", game.world(), static_cast<unsigned>(index));
  const bool has_begun = laps >= 0;
  const float in_lap = game.call<float>("world.distance_in_lap", game.world(), static_cast<int>(index), has_begun);
  if (!has_begun) return in_lap > length / 2 ? in_lap - length : 0;

  // The lap line and the driveline's start lie a little apart, and between them the sum is out by a lap.
  constexpr float widest_gap = 30;
  const float sum = static_cast<float>(laps) * length + in_lap;
  const float jump = sum - before.value_or(sum);
  if (in_lap > length - widest_gap && jump > length / 2) return sum - length;
  if (in_lap < widest_gap && -jump > length - 2 * widest_gap) return static_cast<float>(laps + 1) * length;
  return sum;
}

}  // namespace supertuxkart
