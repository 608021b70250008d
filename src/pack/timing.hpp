// The game's frames and threads.
#pragma once

#include <cmath>

#include "protocol/document.hpp"
#include "protocol/json.hpp"

namespace modproof {

// The moments that can count as lying between two frames, for a game without a row for it.
struct FrameTriggers {
  bool picture = false;
  bool sleep = false;
  bool input = false;
  bool adapter = false;
  bool tick = false;
};

// Each list has parts of the names of threads.
struct Turns {
  Names threads;
  Names on_time;  // those of them that go on when they are due, and not only between two frames
  Names free;     // others that keep time by themselves, and have no part in the game's logic
  std::int64_t every = 1;
};

struct Timing {
  std::string frame_row;
  FrameTriggers frame_on;
  bool has_virtual_clock = true;
  double frames_per_second = 0;
  std::int64_t frames_to_give_up = 0;  // after an error
  Turns turns;
  Json ready;  // what a `wait` step would wait for, before the game counts as there; null for nothing
  double ready_timeout_s = 600;
  bool snapshots = false;
  bool has_chance_by_caller = false;

  double to_ms(std::int64_t frames) const { return static_cast<double>(frames) * 1000 / frames_per_second; }
};

}  // namespace modproof
