// A game that sleeps until there is input has its frames there, so it is never taken for hung.

#include <climits>

#include "host/hooks/clock.hpp"
#include "host/hooks/frame.hpp"
#include "host/hooks/sdl/sdl_linux.hpp"

namespace modproof::host::hooks {
namespace {

int handed_out(int answer, void* event) {
  if (!sdl().is_yes(answer)) return 0;
  if (event != nullptr) sdl().hand_out(event);
  return 1;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
MODPROOF_HOOK int SDL_PollEvent(void* event) {
  auto* const real = MODPROOF_REAL(SDL_PollEvent);
  return handed_out(real(event), event);
}

MODPROOF_HOOK int SDL_WaitEventTimeout(void* event, int timeout_ms) {
  auto* const real = MODPROOF_REAL(SDL_WaitEventTimeout);
  const InputWait wait{timeout_ms < 0 || timeout_ms == INT_MAX,
                       reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0))};
  const std::int64_t deadline_ns = virtual_nanoseconds() + std::int64_t{timeout_ms} * 1'000'000;
  do {
    if (SDL_PollEvent(event) != 0) return 1;
    if (!notice_input_wait(wait)) return handed_out(real(event, timeout_ms), event);
  } while (wait.is_endless || virtual_nanoseconds() < deadline_ns);
  return SDL_PollEvent(event);
}

MODPROOF_HOOK int SDL_WaitEvent(void* event) { return SDL_WaitEventTimeout(event, -1); }
// NOLINTEND(readability-identifier-naming)

}  // namespace modproof::host::hooks
