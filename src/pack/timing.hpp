// The game's frames and threads.
#pragma once

#include <cmath>

#include "protocol/document.hpp"

namespace modproof {

// The moments that can count as lying between two frames, for a game without a row for it.
struct FrameTriggers {
  bool picture = false;
  bool sleep = false;
  bool input = false;
  bool adapter = false;
};

struct Timing {
  std::string frame_row;
  FrameTriggers frame_on;
  bool has_virtual_clock = true;
  double frames_per_second = 0;
  std::int64_t frames_to_give_up = 0;  // after an error
  Names turn_threads;
  std::int64_t frames_per_turn = 1;
  bool snapshots = false;
  Names snapshot_threads;

  double to_ms(std::int64_t frames) const { return static_cast<double>(frames) * 1000 / frames_per_second; }

  // The fewest frames that take this long.
  std::int64_t to_frames(double ms) const {
    return static_cast<std::int64_t>(std::ceil(ms * frames_per_second / 1000 - 1e-6));
  }
};

}  // namespace modproof
