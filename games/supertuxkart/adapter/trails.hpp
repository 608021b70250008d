#pragma once

#include <deque>
#include <optional>

#include "physics.hpp"

namespace supertuxkart {

// Where a kart has been, and when it last got further.
struct Trail {
  std::deque<Vector> path;
  std::optional<float> latest;  // its distance along the driveline
  Vector furthest{};
  float distance = 0;  // of that place
  double reached_at_s = 0;
  bool has_advanced = false;
  int rescues = 0;  // since then
};

// The trail of each kart of the race.
class Trails {
 public:
  explicit Trails(Game& game) : game_(game), sees_karts_(game.mod().has_row("progress")) {}

  void forget() { trails_.clear(); }
  void watch();
  void note_rescue(std::size_t index);
  float distance(std::size_t index) const;

  // In the order of the karts; empty outside a race.
  const std::vector<Trail>& all() const { return trails_; }
  double now_s() const { return game_.field<double>(game_.world(), "world.time"); }

 private:
  void extend(Trail& trail, std::size_t index) const;

  Game& game_;
  bool sees_karts_;
  std::vector<Trail> trails_;
  double looked_at_s_ = 0;
};

}  // namespace supertuxkart
