// The game's thread: where its frames end, and how long they take. A sleep takes as long as it says. A frame with a
// picture takes one step at least, as it would on a display.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "pack/pack.hpp"

namespace modproof::host::hooks {

struct FrameHook {
  void (*on_frame)() = nullptr;
  // A frame lies where this function first asks for the time...
  std::uintptr_t function = 0;
  std::size_t size = 0;
  // ...or else at these. A sleep counts once a step has passed.
  FrameTriggers on;
  double step_ns = 0;
  bool waits_for_loaders = false;    // no frame ends while a free thread is at work
  std::int64_t steps_per_round = 1;  // of turns for the workers that need not be on time
};

// Call on the game's thread. No other thread makes frames.
void hook_frames(const FrameHook& hook);

bool is_game_thread();
// Whether frames no longer wait for a thread that is always at work.
bool has_restless_thread();

// No worker runs before the next frame ends.
void withhold_turns();

// For the other hooks, to tell what the game did.
void notice_clock_reader(const void* return_address);
// A thread looks at the clock again and again. Returns whether only the clock can end that.
bool notice_watched_clock();
// The game's thread takes a lock, and may be polling for a worker's result.
void notice_lock(const void* mutex);
// Call when a thread is about to sleep. False if that is not to take real time.
bool must_really_sleep(std::int64_t nanoseconds);
// Lets the workers run and the time pass. Returns whether it is over before the deadline.
bool wait_on_game_thread(const std::function<bool()>& is_over, std::int64_t deadline_ns);
void notice_picture();

// The game has no input and would wait for some. False if that makes no frame.
struct InputWait {
  bool is_endless = false;
  std::uintptr_t place = 0;  // the depth of the stack, which tells one prompt of the game from another
};
bool notice_input_wait(InputWait wait);
// Of the frame in hand.
InputWait input_wait();

// For an adapter that makes the frames itself.
void notice_adapters_frame();
// Likewise, where each is one fixed step.
void notice_tick();

}  // namespace modproof::host::hooks
