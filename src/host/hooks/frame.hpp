// The moment between two of the game's frames.
#pragma once

#include <cstddef>
#include <cstdint>

#include "pack/pack.hpp"

namespace modproof::host::hooks {

struct FrameHook {
  void (*on_frame)() = nullptr;
  // A frame lies where this function first asks for the time...
  std::uintptr_t function = 0;
  std::size_t size = 0;
  // ...or else at these. A sleep counts if it is half a frame long.
  FrameTriggers on;
  std::int64_t frame_ns = 0;
};

// Call on the game's thread. No other thread makes frames.
void hook_frames(const FrameHook& hook);

bool is_game_thread();

// Whether nothing but the clock itself can end a loop that waits for the clock.
bool needs_creeping_clock();

// For the other hooks, to tell what the game did. Those that return something say whether it made a frame.
void notice_clock_reader(const void* return_address);
bool notice_sleep(std::int64_t nanoseconds);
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

}  // namespace modproof::host::hooks
