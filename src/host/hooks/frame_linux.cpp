#include "host/hooks/frame.hpp"
#include "host/hooks/interpose_linux.hpp"

namespace modproof::host::hooks {
namespace {

constinit FrameHook hook;
std::uintptr_t call_site = 0;
MODPROOF_PER_THREAD bool on_game_thread = false;
bool is_between_frames = false;

// What the host itself makes the game do between two frames is no frame.
bool make_frame_if(bool wanted) {
  if (!wanted || !on_game_thread || is_between_frames) return false;
  is_between_frames = true;
  hook.on_frame();
  is_between_frames = false;
  return true;
}

}  // namespace

void hook_frames(const FrameHook& chosen) {
  hook = chosen;
  on_game_thread = true;
}

bool is_game_thread() { return on_game_thread; }

void notice_clock_reader(const void* return_address) {
  const auto caller = reinterpret_cast<std::uintptr_t>(return_address);
  if (caller - hook.function >= hook.size) return;
  if (call_site == 0) call_site = caller;
  make_frame_if(caller == call_site);
}

bool notice_sleep(std::int64_t nanoseconds) {
  return make_frame_if(hook.on.sleep && nanoseconds * 2 >= hook.frame_ns);
}

void notice_picture() { make_frame_if(hook.on.picture); }

void notice_adapters_frame() { make_frame_if(hook.on.adapter); }

}  // namespace modproof::host::hooks
