// The ways in which a game shows a picture through SDL 2.

#include "host/hooks/frame.hpp"
#include "host/hooks/graphics_linux.hpp"
#include "host/hooks/interpose_linux.hpp"

namespace modproof::host::hooks {
namespace {

void* look_up_by_sdl(const char* name) {
  static auto* const real = original<void*(const char*)>("SDL_GL_GetProcAddress");
  return real(name);
}

bool is_unseen() { return viewing().is_hooked && !viewing().on_display; }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
MODPROOF_HOOK void* SDL_GL_GetProcAddress(const char* name) { return substitute_gl(name, look_up_by_sdl); }

MODPROOF_HOOK void SDL_GL_SwapWindow(void* window) {
  static auto* const real = original<void(void*)>("SDL_GL_SwapWindow");
  note_gl_picture(look_up_by_sdl, [window] {
    std::pair<int, int> size;
    original<void(void*, int*, int*)>("SDL_GL_GetDrawableSize")(window, &size.first, &size.second);
    return size;
  });
  if (!is_unseen()) real(window);
  notice_picture();
}

// SDL's offscreen driver has no window system to tell about, and games give up when they hear that.
MODPROOF_HOOK int SDL_GetWindowWMInfo(void* window, void* info) {
  const int known = original<int(void*, void*)>("SDL_GetWindowWMInfo")(window, info);
  return is_unseen() ? 1 : known;
}
// NOLINTEND(readability-identifier-naming)

}  // namespace modproof::host::hooks
