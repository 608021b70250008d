// The ways in which a game shows a picture through SDL. The hooks pass words on, which serves both versions.

#include "host/hooks/frame.hpp"
#include "host/hooks/sdl/desktop_linux.hpp"

namespace modproof::host::hooks {
namespace {

void* look_up_by_sdl(const char* name) {
  auto* const real = MODPROOF_ONCE(original<void*(const char*)>("SDL_GL_GetProcAddress"));
  return real(name);
}

const char* by_version(const char* of_2, const char* of_3) { return sdl().version() == 2 ? of_2 : of_3; }

// What goes into a texture may be needed later.
bool would_go_unseen(void* renderer) {
  auto* const target_of = MODPROOF_ONCE(original<void*(void*)>("SDL_GetRenderTarget"));
  return has_own_desktop() && !viewing().drawing && target_of(renderer) == nullptr;
}

template <class Show>
int show(const Show& for_real) {
  const int answer = has_own_desktop() ? sdl().success() : for_real();
  notice_picture();
  return answer;
}

void note_surface(void* window) {
  note_picture(
      by_version("a window surface of SDL 2", "a window surface of SDL 3"), [] { return "software"; },
      [window] { return sdl().read_window(window); });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
MODPROOF_HOOK int SDL_RenderPresent(void* renderer) {
  auto* const real = MODPROOF_REAL(SDL_RenderPresent);
  note_picture(
      by_version("the renderer of SDL 2", "the renderer of SDL 3"),
      [renderer] { return "SDL's " + sdl().name_of_renderer(renderer); },
      [renderer] { return sdl().read_renderer(renderer); });
  if (has_own_desktop()) sdl().flush(renderer);
  return show([&] { return real(renderer); });
}

MODPROOF_HOOK int SDL_RenderClear(void* renderer) {
  auto* const real = MODPROOF_REAL(SDL_RenderClear);
  return would_go_unseen(renderer) ? sdl().success() : real(renderer);
}

MODPROOF_HOOK int SDL_RenderCopy(void* renderer, void* texture, const void* from, const void* to) {
  auto* const real = MODPROOF_REAL(SDL_RenderCopy);
  return would_go_unseen(renderer) ? sdl().success() : real(renderer, texture, from, to);
}

MODPROOF_HOOK int SDL_RenderTexture(void* renderer, void* texture, const void* from, const void* to) {
  auto* const real = MODPROOF_REAL(SDL_RenderTexture);
  return would_go_unseen(renderer) ? sdl().success() : real(renderer, texture, from, to);
}

MODPROOF_HOOK int SDL_UpdateWindowSurface(void* window) {
  auto* const real = MODPROOF_REAL(SDL_UpdateWindowSurface);
  note_surface(window);
  return show([&] { return real(window); });
}

MODPROOF_HOOK int SDL_UpdateWindowSurfaceRects(void* window, const void* areas, int count) {
  auto* const real = MODPROOF_REAL(SDL_UpdateWindowSurfaceRects);
  note_surface(window);
  return show([&] { return real(window, areas, count); });
}

MODPROOF_HOOK void* SDL_GL_GetProcAddress(const char* name) { return substitute_gl(name, look_up_by_sdl); }

MODPROOF_HOOK int SDL_GL_SwapWindow(void* window) {
  auto* const real = MODPROOF_REAL(SDL_GL_SwapWindow);
  note_gl_picture(by_version("OpenGL through SDL 2", "OpenGL through SDL 3"), look_up_by_sdl,
                  [window] { return sdl().size_in_pixels(window); });
  return show([&] { return real(window); });
}

// SDL's offscreen driver has no window system to tell about, and games give up when they hear that.
MODPROOF_HOOK int SDL_GetWindowWMInfo(void* window, void* info) {
  const int known = original<int(void*, void*)>("SDL_GetWindowWMInfo")(window, info);
  return has_own_desktop() ? 1 : known;
}
// NOLINTEND(readability-identifier-naming)

}  // namespace modproof::host::hooks
