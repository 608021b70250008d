// On Windows, a hook takes a function's place in the import tables of the game's own modules, and is what
// GetProcAddress gives them. The system's libraries, and the host itself, keep the real ones.
#pragma once

#include <vector>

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
