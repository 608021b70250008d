// What a window manager does: it gives the focus, and places, sizes and maximises windows.

#include <algorithm>
#include <map>

#include "host/hooks/clock.hpp"
#include "host/hooks/sdl/desktop_linux.hpp"

namespace modproof::host::hooks {
namespace {

using News = Sdl::News;

// The same in both versions.
constexpr Word full_screen = 0x1;
constexpr Word hidden = 0x8;
constexpr Word resizable = 0x20;
constexpr Word minimised = 0x40;
constexpr Word maximised = 0x80;
constexpr Word grabbed = 0x100;
constexpr Word focused = 0x600;
constexpr Word of_desktop_in_sdl2 = 0x1000;
constexpr Word relative_in_sdl3 = 0x8000;

struct Managed {
  Point own_size;  // in neither full screen nor maximised
  Word flags = 0;  // those that SDL is not told of
  std::optional<Point> mode;
  Point corner;  // which SDL 3's driver does not keep
  std::int64_t resized_ns = -1;
};

std::map<void*, Managed>& windows() {
  static auto* const all = new std::map<void*, Managed>;
  return *all;
}
void* last_window = nullptr;

Managed* managed(void* window) {
  const auto found = windows().find(window);
  return found != windows().end() ? &found->second : nullptr;
}

Word real_flags(void* window) {
  auto* const real = MODPROOF_ONCE(original<Word(void*)>("SDL_GetWindowFlags"));
  return is_sdl2() ? real(window) & 0xffff'ffff : real(window);
}

Point size_for(const Managed& window) {
  const bool fills = viewing().window || (window.flags & (full_screen | maximised)) != 0;
  if ((window.flags & full_screen) == 0 || (window.flags & of_desktop_in_sdl2) != 0 || viewing().window)
    return fills ? display_size() : window.own_size;
  return mode_for(window.mode.value_or(is_sdl2() ? window.own_size : display_size())).value_or(display_size());
}

void resize(void* window, Point size) {
  sdl_call<void(void*, int, int)>("SDL_SetWindowSize")(window, size.x, size.y);
  // Under X11, Mesa learns of a new size only when a picture is shown, which the host otherwise skips.
  const std::string_view driver = sdl_call<const char*()>("SDL_GetCurrentVideoDriver")();
  if (driver == "x11" && sdl_call<void*()>("SDL_GL_GetCurrentWindow")() == window)
    sdl_call<void(void*)>("SDL_GL_SwapWindow")(window);
}

// Each coordinate may be a request to centre the window, or to put it anywhere.
void place(void* window, Point corner) {
  const Point size = size_of_window(window);
  const auto resolved = [](int wanted, int room) {
    return wanted >> 16 == 0x2fff || wanted >> 16 == 0x1fff ? std::max(room / 2, 0) : wanted;
  };
  corner = {resolved(corner.x, display_size().x - size.x), resolved(corner.y, display_size().y - size.y)};
  windows().at(window).corner = corner;
  sdl_call<void(void*, int, int)>("SDL_SetWindowPosition")(window, corner.x, corner.y);
}
constexpr Point centred{0x2fff'0000, 0x2fff'0000};

void fit(void* window) {
  const Point size = size_for(windows().at(window));
  if (size == size_of_window(window)) return;
  resize(window, size);
  place(window, centred);
  sdl().push_news(News::resized, size);
  windows().at(window).resized_ns = virtual_nanoseconds();
}

// False if it was so already.
bool set_flag(void* window, Word flag, bool is_on) {
  Word& flags = windows().at(window).flags;
  const Word before = std::exchange(flags, is_on ? flags | flag : flags & ~flag);
  fit(window);
  return flags != before;
}

void* manage(void* window, Word flags, Point corner) {
  if (window != nullptr) last_window = window;
  if (window == nullptr || !has_own_desktop()) return window;
  windows()[window] = {size_of_window(window), flags};
  place(window, corner);
  fit(window);
  for (const News news : {News::entered, News::focus_gained}) sdl().push_news(news);
  return window;
}

void* focused_window() {
  void* window = sdl_window();
  const Managed* state = managed(window);
  return state != nullptr && (state->flags & minimised) == 0 && (real_flags(window) & hidden) == 0 ? window
                                                                                                   : nullptr;
}

// SDL 2 takes an int, and SDL 3 a bool.
int grab(void* window, int is_on) {
  set_flag(window, grabbed, sdl().is_yes(is_on));
  return 1;
}

int is_grabbed(const Managed& window) { return (window.flags & grabbed) != 0 ? 1 : 0; }

// Both versions have a mode's size after one or two words.
void choose_mode(void* window, const int* mode) {
  const int first = is_sdl2() ? 1 : 2;
  windows().at(window).mode = mode != nullptr ? std::optional(Point{mode[first], mode[first + 1]}) : std::nullopt;
  fit(window);
}

}  // namespace

void* last_sdl_window() { return last_window; }

Point size_of_window(void* window) {
  Point size;
  sdl_call<void(void*, int*, int*)>("SDL_GetWindowSize")(window, &size.x, &size.y);
  return size;
}

Point current_mode() {
  const Managed* window = managed(sdl_window());
  return window != nullptr && (window->flags & full_screen) != 0 ? size_for(*window) : display_size();
}

// NOLINTBEGIN(readability-identifier-naming)
// SDL 2 takes a place and a size, and SDL 3 only the size.
MODPROOF_HOOK void* SDL_CreateWindow(Word title, Word a, Word b, Word c, Word d, Word e) {
  Word& flags = is_sdl2() ? e : c;
  const Word ours =
      has_own_desktop() ? flags & (full_screen | maximised | grabbed | (is_sdl2() ? of_desktop_in_sdl2 : 0)) : 0;
  flags &= ~ours;
  return manage(MODPROOF_REAL(SDL_CreateWindow)(title, a, b, c, d, e), ours,
                is_sdl2() ? Point{static_cast<int>(a), static_cast<int>(b)} : centred);
}

MODPROOF_HOOK void* SDL_CreateWindowWithProperties(unsigned properties) {
  void* window = MODPROOF_REAL(SDL_CreateWindowWithProperties)(properties);
  const Word ours = window != nullptr && has_own_desktop() ? real_flags(window) & full_screen : 0;
  if (ours != 0) sdl_call<bool(void*, bool)>("SDL_SetWindowFullscreen")(window, false);
  return manage(window, ours, centred);
}

MODPROOF_HOOK void SDL_DestroyWindow(void* window) {
  windows().erase(window);
  if (last_window == window) last_window = windows().empty() ? nullptr : windows().begin()->first;
  MODPROOF_REAL(SDL_DestroyWindow)(window);
}

MODPROOF_HOOK Word SDL_GetWindowFlags(void* window) {
  const Managed* state = managed(window);
  if (state == nullptr) return real_flags(window);
  return real_flags(window) | state->flags | ((state->flags & minimised) == 0 ? focused : 0) |
         (!is_sdl2() && is_pointer_relative() ? relative_in_sdl3 : 0);
}

MODPROOF_HOOK void* SDL_GetKeyboardFocus() {
  return has_own_desktop() ? focused_window() : MODPROOF_REAL(SDL_GetKeyboardFocus)();
}

MODPROOF_HOOK void* SDL_GetMouseFocus() {
  return has_own_desktop() ? focused_window() : MODPROOF_REAL(SDL_GetMouseFocus)();
}

MODPROOF_HOOK int SDL_SetWindowSize(void* window, int width, int height) {
  Managed* state = width > 0 && height > 0 ? managed(window) : nullptr;
  if (state != nullptr) state->own_size = {width, height};
  if (state == nullptr || size_for(*state) == state->own_size)
    return MODPROOF_REAL(SDL_SetWindowSize)(window, width, height);
  fit(window);
  return 1;
}

MODPROOF_HOOK int SDL_SetWindowPosition(void* window, int x, int y) {
  if (managed(window) == nullptr) return MODPROOF_REAL(SDL_SetWindowPosition)(window, x, y);
  if ((managed(window)->flags & full_screen) == 0) place(window, {x, y});
  return 1;
}

MODPROOF_HOOK int SDL_GetWindowPosition(void* window, int* x, int* y) {
  const Managed* state = managed(window);
  if (state == nullptr) return MODPROOF_REAL(SDL_GetWindowPosition)(window, x, y);
  if (x != nullptr) *x = state->corner.x;
  if (y != nullptr) *y = state->corner.y;
  return 1;
}

// Under X11, this takes the news of a new size out of the queue, where a window manager's would come later.
MODPROOF_HOOK int SDL_SetWindowMinimumSize(void* window, int width, int height) {
  const int answer = MODPROOF_REAL(SDL_SetWindowMinimumSize)(window, width, height);
  if (managed(window) != nullptr && managed(window)->resized_ns == virtual_nanoseconds())
    sdl().push_news(News::resized, size_of_window(window));
  return answer;
}

MODPROOF_HOOK int SDL_SetWindowFullscreen(void* window, unsigned wanted) {
  Managed* state = managed(window);
  if (state == nullptr) return MODPROOF_REAL(SDL_SetWindowFullscreen)(window, wanted);
  const bool is_on = (wanted & full_screen) != 0;
  if (is_sdl2()) state->flags = (state->flags & ~of_desktop_in_sdl2) | (wanted & of_desktop_in_sdl2);
  if (set_flag(window, full_screen, is_on))
    sdl().push_news(is_on ? News::entered_full_screen : News::left_full_screen);
  return sdl().success();
}

MODPROOF_HOOK int SDL_SetWindowDisplayMode(void* window, const int* mode) {
  if (managed(window) == nullptr) return MODPROOF_REAL(SDL_SetWindowDisplayMode)(window, mode);
  choose_mode(window, mode);
  return 0;
}

MODPROOF_HOOK int SDL_GetWindowDisplayMode(void* window, int* mode) {
  const Managed* state = mode != nullptr ? managed(window) : nullptr;
  if (state == nullptr) return MODPROOF_REAL(SDL_GetWindowDisplayMode)(window, mode);
  const Point size = size_for({state->own_size, state->flags | full_screen, state->mode});
  std::ranges::copy(std::array{sdl_xrgb, size.x, size.y, refresh_rate, 0, 0}, mode);
  return 0;
}

MODPROOF_HOOK bool SDL_SetWindowFullscreenMode(void* window, const int* mode) {
  if (managed(window) == nullptr) return MODPROOF_REAL(SDL_SetWindowFullscreenMode)(window, mode);
  choose_mode(window, mode);
  return true;
}

MODPROOF_HOOK int SDL_MaximizeWindow(void* window) {
  if (managed(window) == nullptr) return MODPROOF_REAL(SDL_MaximizeWindow)(window);
  if ((real_flags(window) & resizable) != 0 && set_flag(window, maximised, true)) sdl().push_news(News::maximised);
  return 1;
}

MODPROOF_HOOK int SDL_MinimizeWindow(void* window) {
  if (managed(window) == nullptr) return MODPROOF_REAL(SDL_MinimizeWindow)(window);
  if (!set_flag(window, minimised, true)) return 1;
  for (const News news : {News::minimised, News::focus_lost}) sdl().push_news(news);
  return 1;
}

MODPROOF_HOOK int SDL_RestoreWindow(void* window) {
  if (managed(window) == nullptr) return MODPROOF_REAL(SDL_RestoreWindow)(window);
  const bool was_away = set_flag(window, minimised, false);
  if (was_away || set_flag(window, maximised, false)) sdl().push_news(News::restored);
  if (was_away) sdl().push_news(News::focus_gained);
  return 1;
}

MODPROOF_HOOK int SDL_SetWindowGrab(void* window, int is_on) {
  return managed(window) != nullptr ? grab(window, is_on) : MODPROOF_REAL(SDL_SetWindowGrab)(window, is_on);
}

MODPROOF_HOOK int SDL_SetWindowMouseGrab(void* window, int is_on) {
  return managed(window) != nullptr ? grab(window, is_on) : MODPROOF_REAL(SDL_SetWindowMouseGrab)(window, is_on);
}

MODPROOF_HOOK int SDL_GetWindowGrab(void* window) {
  return managed(window) != nullptr ? is_grabbed(*managed(window)) : MODPROOF_REAL(SDL_GetWindowGrab)(window);
}

MODPROOF_HOOK int SDL_GetWindowMouseGrab(void* window) {
  return managed(window) != nullptr ? is_grabbed(*managed(window)) : MODPROOF_REAL(SDL_GetWindowMouseGrab)(window);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace modproof::host::hooks
