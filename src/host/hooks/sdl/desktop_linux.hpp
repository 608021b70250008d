// SDL's driver without windows has no display worth the name, no window manager and no mouse. Games ask for all
// three, so the hooks answer as a desktop would. Where SDL 2 and 3 share a name, a hook takes words for both.
#pragma once

#include <optional>

#include "host/hooks/sdl/sdl_linux.hpp"

namespace modproof::host::hooks {

using Word = std::uintptr_t;

constexpr int sdl_xrgb = 0x16161804;  // SDL_PIXELFORMAT_XRGB8888
constexpr int refresh_rate = 60;

// Else the user is watching, and their desktop answers.
inline bool has_own_desktop() { return viewing().is_hooked && !viewing().on_display; }
inline bool is_sdl2() { return sdl().version() == 2; }

inline Point display_size() { return viewing().window.value_or(Point{1920, 1080}); }
// The smallest mode that has room for this.
std::optional<Point> mode_for(Point size);
// That of a window in full screen, or else the display's.
Point current_mode();

Point size_of_window(void* window);
bool is_pointer_relative();

}  // namespace modproof::host::hooks
