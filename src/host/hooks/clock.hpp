// The game's sense of time, and the moment between two of its frames.
#pragma once

#include <cstddef>
#include <cstdint>

namespace modproof::host::hooks {

// From now on, time stands still for the calling thread, but for `advance_clock`. Other threads keep the real
// clock, so that their timeouts work, and share only the date.
void start_virtual_clock(std::int64_t date_s);
void advance_clock(std::int64_t nanoseconds);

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

// `on_frame` runs each time the function at this address first asks for the time.
void hook_frames(std::uintptr_t function, std::size_t size, void (*on_frame)());

}  // namespace modproof::host::hooks
