// OpenGL, as a game reaches it straight through EGL.

#include "host/hooks/frame.hpp"
#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/viewing.hpp"

namespace modproof::host::hooks {

MODPROOF_HOOK unsigned eglSwapBuffers(void* display, void* surface) {  // NOLINT(readability-identifier-naming)
  constexpr int egl_height = 0x3056;
  constexpr int egl_width = 0x3057;
  auto* const real = MODPROOF_ONCE(original<unsigned(void*, void*)>("eglSwapBuffers"));
  const Lookup lookup = MODPROOF_ONCE(original<void*(const char*)>("eglGetProcAddress"));
  note_gl_picture("OpenGL through EGL", lookup, [&] {
    auto* query = original<unsigned(void*, void*, int, int*)>("eglQuerySurface");
    std::pair<int, int> size;
    query(display, surface, egl_width, &size.first);
    query(display, surface, egl_height, &size.second);
    return size;
  });
  const unsigned worked = !viewing().is_hooked || viewing().on_display ? real(display, surface) : 1;
  notice_picture();
  return worked;
}

}  // namespace modproof::host::hooks
