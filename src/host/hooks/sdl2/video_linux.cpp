// The ways in which a game shows a picture through SDL 2.

#include <array>

#include "host/hooks/frame.hpp"
#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/viewing.hpp"

namespace modproof::host::hooks {
namespace {

void* look_up_by_sdl(const char* name) {
  static auto* const real = original<void*(const char*)>("SDL_GL_GetProcAddress");
  return real(name);
}

bool is_unseen() { return viewing().is_hooked && !viewing().on_display; }

constexpr unsigned rgba_bytes = 0x16762004;  // SDL_PIXELFORMAT_ABGR8888
void* last_window = nullptr;

// The beginnings of SDL_Surface and SDL_RendererInfo.
struct Surface {
  unsigned flags;
  const unsigned* format;
  int width;
  int height;
  int pitch;
  const void* pixels;
};
struct RendererInfo {
  const char* name;
  std::array<unsigned, 32> rest;
};

std::vector<unsigned char> room_for(int width, int height) {
  return std::vector<unsigned char>(static_cast<std::size_t>(width) * static_cast<std::size_t>(height) * 4);
}

Picture read_renderer(void* renderer) {
  std::array<int, 4> whole{};
  auto& [x, y, width, height] = whole;
  original<int(void*, int*, int*)>("SDL_GetRendererOutputSize")(renderer, &width, &height);
  std::vector<unsigned char> rgba = room_for(width, height);
  original<int(void*, const int*, unsigned, void*, int)>("SDL_RenderReadPixels")(renderer, whole.data(), rgba_bytes,
                                                                                 rgba.data(), width * 4);
  return from_rgba(width, height, rgba, false);
}

Picture read_surface(void* window) {
  const Surface& surface = *original<Surface*(void*)>("SDL_GetWindowSurface")(window);
  std::vector<unsigned char> rgba = room_for(surface.width, surface.height);
  original<int(int, int, unsigned, const void*, int, unsigned, void*, int)>("SDL_ConvertPixels")(
      surface.width, surface.height, *surface.format, surface.pixels, surface.pitch, rgba_bytes, rgba.data(),
      surface.width * 4);
  return from_rgba(surface.width, surface.height, rgba, false);
}

// What goes into a texture may be needed later.
bool would_go_unseen(void* renderer) {
  static auto* const target_of = original<void*(void*)>("SDL_GetRenderTarget");
  return is_unseen() && !viewing().drawing && target_of(renderer) == nullptr;
}

template <class Show>
int show_surface(void* window, const Show& show) {
  note_picture("a window surface of SDL 2", [] { return "software"; }, [window] { return read_surface(window); });
  const int error = is_unseen() ? 0 : show();
  notice_picture();
  return error;
}

}  // namespace

void* sdl_window() { return last_window; }

// NOLINTBEGIN(readability-identifier-naming)
MODPROOF_HOOK void* SDL_CreateWindow(const char* title, int x, int y, int width, int height, unsigned flags) {
  return last_window = original<decltype(SDL_CreateWindow)>("SDL_CreateWindow")(title, x, y, width, height, flags);
}

MODPROOF_HOOK void SDL_RenderPresent(void* renderer) {
  static auto* const real = original<void(void*)>("SDL_RenderPresent");
  static auto* const flush = original<int(void*)>("SDL_RenderFlush");
  const auto name = [renderer] {
    RendererInfo info{"", {}};
    original<int(void*, RendererInfo*)>("SDL_GetRendererInfo")(renderer, &info);
    return std::string("SDL's ") + info.name;
  };
  note_picture("the renderer of SDL 2", name, [renderer] { return read_renderer(renderer); });
  is_unseen() ? static_cast<void>(flush(renderer)) : real(renderer);
  notice_picture();
}

MODPROOF_HOOK int SDL_RenderClear(void* renderer) {
  static auto* const real = original<decltype(SDL_RenderClear)>("SDL_RenderClear");
  return would_go_unseen(renderer) ? 0 : real(renderer);
}

MODPROOF_HOOK int SDL_RenderCopy(void* renderer, void* texture, const void* from, const void* to) {
  static auto* const real = original<decltype(SDL_RenderCopy)>("SDL_RenderCopy");
  return would_go_unseen(renderer) ? 0 : real(renderer, texture, from, to);
}

MODPROOF_HOOK int SDL_UpdateWindowSurface(void* window) {
  static auto* const real = original<decltype(SDL_UpdateWindowSurface)>("SDL_UpdateWindowSurface");
  return show_surface(window, [&] { return real(window); });
}

MODPROOF_HOOK int SDL_UpdateWindowSurfaceRects(void* window, const void* areas, int count) {
  static auto* const real = original<decltype(SDL_UpdateWindowSurfaceRects)>("SDL_UpdateWindowSurfaceRects");
  return show_surface(window, [&] { return real(window, areas, count); });
}
MODPROOF_HOOK void* SDL_GL_GetProcAddress(const char* name) { return substitute_gl(name, look_up_by_sdl); }

MODPROOF_HOOK void SDL_GL_SwapWindow(void* window) {
  static auto* const real = original<void(void*)>("SDL_GL_SwapWindow");
  note_gl_picture("OpenGL through SDL 2", look_up_by_sdl, [window] {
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
