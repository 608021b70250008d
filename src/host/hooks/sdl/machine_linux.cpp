// What would differ from one machine to the next, or reach out of the sandbox.

#include <cstdio>

#include "host/hooks/sdl/desktop_linux.hpp"

namespace modproof::host::hooks {
namespace {

constexpr int cores = 4;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
MODPROOF_HOOK int SDL_GetCPUCount() { return viewing().is_hooked ? cores : MODPROOF_REAL(SDL_GetCPUCount)(); }

MODPROOF_HOOK int SDL_GetNumLogicalCPUCores() {
  return viewing().is_hooked ? cores : MODPROOF_REAL(SDL_GetNumLogicalCPUCores)();
}

MODPROOF_HOOK int SDL_GetPowerInfo(int* seconds, int* percent) {
  constexpr int no_battery = 2;
  if (!viewing().is_hooked) return MODPROOF_REAL(SDL_GetPowerInfo)(seconds, percent);
  for (int* left : {seconds, percent}) {
    if (left != nullptr) *left = -1;
  }
  return no_battery;
}

MODPROOF_HOOK int SDL_OpenURL(const char* address) {
  if (!viewing().is_hooked || address == nullptr) return MODPROOF_REAL(SDL_OpenURL)(address);
  std::printf("[modproof] the game opens %s\n", address);
  return sdl().success();
}
// NOLINTEND(readability-identifier-naming)

}  // namespace modproof::host::hooks
