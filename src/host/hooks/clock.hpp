// The game's sense of time.
#pragma once

#include <cstdint>

namespace modproof::host::hooks {

// From now on, time stands still for the calling thread, but for `move_clock_to`. Other threads keep the real
// clock, so that their timeouts work, and share only the date, unless they call `share_virtual_clock`.
void start_virtual_clock(std::int64_t date_s, std::int64_t elapsed_ns);
void share_virtual_clock();
// Never back.
void move_clock_to(std::int64_t elapsed_ns);
// The thread in hand has waited, so it is not watching the clock in a loop.
void forget_clock_reads();

// The time that has passed on it.
std::int64_t virtual_clock_ns();
// The date on the virtual clock.
std::int64_t virtual_nanoseconds();

// For the hooks of each system.
bool has_virtual_time();
// Since the start. Looking may move it, in a game that would otherwise wait for ever.
std::int64_t look_at_virtual_clock();
std::int64_t virtual_start_date_s();
constexpr std::int64_t virtual_uptime_at_start_s = 1000;

// While it lives, the game's thread has the real clock: for the host's own waiting.
class RealTime {
 public:
  RealTime();
  RealTime(const RealTime&) = delete;
  RealTime& operator=(const RealTime&) = delete;
  ~RealTime();

 private:
  bool was_virtual_;
};

}  // namespace modproof::host::hooks
