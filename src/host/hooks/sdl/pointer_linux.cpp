// The mouse, as events and as the state that a game polls.

#include <algorithm>

#include "host/hooks/clock.hpp"
#include "host/hooks/input_linux.hpp"
#include "host/hooks/sdl/desktop_linux.hpp"

namespace modproof::host::hooks {
namespace {

struct Click {
  int button = 0;
  int count = 0;
  Point place;
  std::int64_t ns = 0;
};

Point place;
Point unasked;  // the motion since the game last polled that
unsigned buttons = 0;
bool is_relative = false;
Click last_click;

// SDL 2 wants whole numbers, and SDL 3 floats.
unsigned answer(Point point, void* x, void* y) {
  for (const auto& [out, value] : {std::pair{x, point.x}, std::pair{y, point.y}}) {
    if (out != nullptr && is_sdl2()) *static_cast<int*>(out) = value;
    if (out != nullptr && !is_sdl2()) *static_cast<float*>(out) = static_cast<float>(value);
  }
  return buttons;
}

Point within_window(Point point) {
  const Point size = size_of_window(sdl_window());
  return {std::clamp(point.x, 0, std::max(size.x - 1, 0)), std::clamp(point.y, 0, std::max(size.y - 1, 0))};
}

// By SDL's own limits of time and distance.
void count_click(int button) {
  const bool is_repeated = button == last_click.button && virtual_nanoseconds() - last_click.ns < 500'000'000 &&
                           std::abs(place.x - last_click.place.x) <= 32 &&
                           std::abs(place.y - last_click.place.y) <= 32;
  last_click = {button, is_repeated ? std::min(last_click.count + 1, 255) : 1, place, virtual_nanoseconds()};
}

// On the user's desktop too, the game gets the test's pointer and not theirs, once the test has used it.
bool is_taken = false;
bool is_ours() { return is_taken || has_own_desktop(); }

}  // namespace

bool is_pointer_relative() { return is_relative; }

// The window may have shrunk.
Point sdl_pointer() { return sdl_window() != nullptr ? place = within_window(place) : place; }

Point sdl_window_size() { return size_of_window(sdl_window()); }

void move_sdl_mouse(Point by) {
  is_taken = true;
  const Point before = sdl_pointer();
  place = within_window({before.x + by.x, before.y + by.y});
  const Point moved = is_relative ? by : Point{place.x - before.x, place.y - before.y};
  unasked = {unasked.x + moved.x, unasked.y + moved.y};
  sdl().push_motion(place, moved, buttons);
}

void set_sdl_mouse_button(int button, bool pressed) {
  is_taken = true;
  const unsigned mask = 1U << (button - 1);
  buttons = pressed ? buttons | mask : buttons & ~mask;
  place = sdl_pointer();
  if (pressed) count_click(button);
  sdl().push_mouse_button(button, pressed, button == last_click.button ? last_click.count : 1, place);
}

void turn_sdl_wheel(Point notches) { sdl().push_wheel(notches, place); }

// NOLINTBEGIN(readability-identifier-naming)
MODPROOF_HOOK unsigned SDL_GetMouseState(void* x, void* y) {
  return is_ours() ? answer(place, x, y) : MODPROOF_REAL(SDL_GetMouseState)(x, y);
}

MODPROOF_HOOK unsigned SDL_GetRelativeMouseState(void* x, void* y) {
  return is_ours() ? answer(std::exchange(unasked, {}), x, y) : MODPROOF_REAL(SDL_GetRelativeMouseState)(x, y);
}

MODPROOF_HOOK unsigned SDL_GetGlobalMouseState(void* x, void* y) {
  if (!is_ours()) return MODPROOF_REAL(SDL_GetGlobalMouseState)(x, y);
  Point corner;
  sdl_call<void(void*, int*, int*)>("SDL_GetWindowPosition")(sdl_window(), &corner.x, &corner.y);
  return answer({corner.x + place.x, corner.y + place.y}, x, y);
}

// SDL 2 passes the place as whole numbers and SDL 3 as floats, which are in other registers.
MODPROOF_HOOK void SDL_WarpMouseInWindow(void* window, int x, int y, float real_x, float real_y) {
  if (!is_ours() || sdl_window() == nullptr)
    return MODPROOF_REAL(SDL_WarpMouseInWindow)(window, x, y, real_x, real_y);
  const Point before = std::exchange(
      place, within_window(is_sdl2() ? Point{x, y} : Point{static_cast<int>(real_x), static_cast<int>(real_y)}));
  if (!is_relative && place != before) sdl().push_motion(place, {}, buttons);
}

MODPROOF_HOOK int SDL_SetRelativeMouseMode(int is_on) {
  is_relative = is_on != 0;
  return has_own_desktop() ? 0 : MODPROOF_REAL(SDL_SetRelativeMouseMode)(is_on);
}

MODPROOF_HOOK int SDL_GetRelativeMouseMode() {
  return has_own_desktop() ? int{is_relative} : MODPROOF_REAL(SDL_GetRelativeMouseMode)();
}

MODPROOF_HOOK bool SDL_SetWindowRelativeMouseMode(void* window, bool is_on) {
  is_relative = is_on;
  return has_own_desktop() || MODPROOF_REAL(SDL_SetWindowRelativeMouseMode)(window, is_on);
}

MODPROOF_HOOK bool SDL_GetWindowRelativeMouseMode(void* window) {
  return has_own_desktop() ? is_relative : MODPROOF_REAL(SDL_GetWindowRelativeMouseMode)(window);
}

MODPROOF_HOOK int SDL_CaptureMouse(int is_on) {
  return has_own_desktop() ? sdl().success() : MODPROOF_REAL(SDL_CaptureMouse)(is_on);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace modproof::host::hooks
