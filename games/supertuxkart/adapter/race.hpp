#pragma once

#include <vector>

#include "game.hpp"
#include "trails.hpp"

namespace supertuxkart {

// The race that is running: its values, events and karts.
class Race {
 public:
  explicit Race(Game& game);

  // Emits what has happened since the last look.
  void watch();

  // Call after loading a race: its world may lie where the last one did.
  void begin_anew();

 private:
  void add_values();
  void watch_karts();
  int laps() const;
  int completed_laps(std::size_t index) const;
  Value instance_id(std::size_t index) const;
  Value describe_objects() const;

  Game& game_;
  bool sees_events_;
  bool sees_laps_;
  bool sees_rescues_;
  Trails trails_;

  Object world_ = nullptr;
  int serial_ = 0;  // counts worlds, so that an instance id of an earlier one is stale
  Phase phase_ = Phase::setup;
  bool is_race_ = false;
  bool started_ = false;
  bool finished_ = false;
  int player_laps_ = 0;
  std::size_t player_index_ = 0;
  std::vector<bool> rescuing_;
};

}  // namespace supertuxkart
