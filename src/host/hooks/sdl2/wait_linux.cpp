// A game that sleeps until there is input has its frames there, so it is never taken for hung.

#include <climits>

#include "host/hooks/clock.hpp"
#include "host/hooks/frame.hpp"
#include "host/hooks/interpose_linux.hpp"

namespace modproof::host::hooks {

// NOLINTBEGIN(readability-identifier-naming)
MODPROOF_HOOK int SDL_WaitEventTimeout(void* event, int timeout_ms) {
  static auto* const real = original<decltype(SDL_WaitEventTimeout)>("SDL_WaitEventTimeout");
  static auto* const poll = original<int(void*)>("SDL_PollEvent");
  const InputWait wait{timeout_ms < 0 || timeout_ms == INT_MAX,
                       reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0))};
  const std::int64_t deadline_ns = virtual_nanoseconds() + std::int64_t{timeout_ms} * 1'000'000;
  do {
    if (poll(event) != 0) return 1;
    if (!notice_input_wait(wait)) return real(event, timeout_ms);
  } while (wait.is_endless || virtual_nanoseconds() < deadline_ns);
  return poll(event);
}

MODPROOF_HOOK int SDL_WaitEvent(void* event) { return SDL_WaitEventTimeout(event, -1); }
// NOLINTEND(readability-identifier-naming)

}  // namespace modproof::host::hooks
