// On Windows, a hook takes a function's place in the import tables of the game's own modules, and is what
// GetProcAddress gives them. The system's libraries, and the host itself, keep the real ones.
#pragma once

#include <utility>
#include <vector>

#include "host/hooks/per_thread.hpp"
#include "os/handle_windows.hpp"

namespace modproof::host::hooks {

struct Hook {
  const char* name;
  void* replacement;
  void** original;
};
using Hooks = std::vector<Hook>;

// The function that `Replacement` stands in for; null if the game has not asked for it.
template <auto Replacement>
inline decltype(Replacement) real = nullptr;

template <auto Replacement>
Hook hook(const char* name) {
  return {name, reinterpret_cast<void*>(Replacement), reinterpret_cast<void**>(&real<Replacement>)};
}

template <auto Replacement>
inline decltype(Replacement) systems_own = nullptr;

// A hook that goes into a mod loader too. The host itself imports `library`, so that is loaded.
template <auto Replacement>
Hook guard(const wchar_t* library, const char* name) {
  systems_own<Replacement> =
      os::function_in<std::remove_pointer_t<decltype(Replacement)>>(GetModuleHandleW(library), name);
  return hook<Replacement>(name);
}

// For a guard. `real` may be a mod loader's own hook, which comes back to the guard to reach the system.
template <auto Replacement, class... Arguments>
auto pass_on(const Arguments&... arguments) {
  static MODPROOF_PER_THREAD bool is_passing_on = false;
  if (std::exchange(is_passing_on, true)) return systems_own<Replacement>(arguments...);
  const auto result = real<Replacement>(arguments...);
  is_passing_on = false;
  return result;
}

// These go into the C and C++ libraries too, through which a game asks for the time.
Hooks clock_hooks();
Hooks direct3d_hooks();
Hooks foreign_host_hooks();
Hooks home_hooks();
Hooks keyboard_hooks();
Hooks opengl_hooks();
Hooks pad_hooks();
Hooks process_hooks();
Hooks registry_hooks();
Hooks lua_hooks();

bool has_foreign_host();
// A function that the system lacks and another's host needs; else null.
void* fill_gap_in_wine(std::string_view name);

// The window that takes the game's input; null while it has none.
HWND game_window();

}  // namespace modproof::host::hooks
