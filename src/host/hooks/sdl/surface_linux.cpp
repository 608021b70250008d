// A window of SDL's driver draws into a buffer that cannot grow, so that is made as large as the display.

#include <algorithm>

#include "host/hooks/sdl/desktop_linux.hpp"

namespace modproof::host::hooks {
namespace {

constexpr int egl_none = 0x3038;
constexpr int egl_height = 0x3056;
constexpr int egl_width = 0x3057;

using MakeBuffer = void*(void* display, void* config, const int* attributes);
MakeBuffer* make_real_buffer = nullptr;

void* make_roomy_buffer(void* display, void* config, const int* attributes) {
  std::vector<int> roomy;
  for (const int* pair = attributes; pair != nullptr && *pair != egl_none; pair += 2) {
    const int least = *pair == egl_width ? display_size().x : *pair == egl_height ? display_size().y : pair[1];
    roomy.insert(roomy.end(), {*pair, std::max(pair[1], least)});
  }
  roomy.push_back(egl_none);
  return make_real_buffer(display, config, roomy.data());
}

}  // namespace

void* roomy_buffers(void* real) {
  if (!has_own_desktop()) return real;
  make_real_buffer = reinterpret_cast<MakeBuffer*>(real);
  return reinterpret_cast<void*>(make_roomy_buffer);
}

// NOLINTBEGIN(readability-identifier-naming)
// A new context would draw on all of the buffer.
MODPROOF_HOOK void* SDL_GL_CreateContext(void* window) {
  void* context = MODPROOF_REAL(SDL_GL_CreateContext)(window);
  if (context == nullptr || make_real_buffer == nullptr) return context;
  const Point size = size_of_window(window);
  for (const char* name : {"glViewport", "glScissor"}) {
    if (void* set = sdl_call<void*(const char*)>("SDL_GL_GetProcAddress")(name))
      reinterpret_cast<void (*)(int, int, int, int)>(set)(0, 0, size.x, size.y);
  }
  return context;
}
// NOLINTEND(readability-identifier-naming)

}  // namespace modproof::host::hooks
