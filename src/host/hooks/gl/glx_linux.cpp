// OpenGL, as a game reaches it straight through X11.

#include "host/hooks/frame.hpp"
#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/viewing.hpp"

namespace modproof::host::hooks {
namespace {

constexpr int glx_width = 0x801d;
constexpr int glx_height = 0x801e;

void* look_up_by_glx(const char* name) {
  auto* const real = MODPROOF_ONCE(original<void*(const char*)>("glXGetProcAddressARB"));
  return real(name);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
MODPROOF_HOOK void* glXGetProcAddress(const char* name) { return substitute_gl(name, look_up_by_glx); }
MODPROOF_HOOK void* glXGetProcAddressARB(const char* name) { return substitute_gl(name, look_up_by_glx); }

MODPROOF_HOOK void glXSwapBuffers(void* display, unsigned long drawable) {
  auto* const real = MODPROOF_ONCE(original<void(void*, unsigned long)>("glXSwapBuffers"));
  note_gl_picture("OpenGL through GLX", look_up_by_glx, [&] {
    auto* query = original<void(void*, unsigned long, int, int*)>("glXQueryDrawable");
    std::pair<int, int> size;
    query(display, drawable, glx_width, &size.first);
    query(display, drawable, glx_height, &size.second);
    return size;
  });
  if (!viewing().is_hooked || viewing().on_display) real(display, drawable);
  notice_picture();
}
// NOLINTEND(readability-identifier-naming)

}  // namespace modproof::host::hooks
