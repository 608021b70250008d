#include "host/hooks/sdl/sdl_linux.hpp"

#include <atomic>

namespace modproof::host::hooks {

void* sdl_function(const char* name) {
  static constinit std::atomic<void*> first = nullptr;
  if (first == nullptr) first = library_function("SDL_Init");
  return function_beside(first, name);
}

const Sdl* loaded_sdl() {
  static constinit std::atomic<const Sdl*> found = nullptr;
  if (found == nullptr && sdl_function("SDL_Init") != nullptr)
    found = sdl_function("SDL_GetRendererInfo") != nullptr ? &sdl2() : &sdl3();
  return found;
}

const Sdl& sdl() {
  if (loaded_sdl() == nullptr) throw Error("input needs a game that uses SDL 2 or 3, or an X11 window");
  return *loaded_sdl();
}

void* sdl_window() { return loaded_sdl() != nullptr ? sdl().window() : nullptr; }

std::uint32_t sdl_window_id() {
  return sdl_window() != nullptr ? sdl_call<std::uint32_t(void*)>("SDL_GetWindowID")(sdl_window()) : 0;
}

Picture convert_sdl_pixels(int width, int height, unsigned format, const void* pixels, int pitch) {
  std::vector<unsigned char> rgba(static_cast<std::size_t>(width) * static_cast<std::size_t>(height) * 4);
  sdl_call<int(int, int, unsigned, const void*, int, unsigned, void*, int)>("SDL_ConvertPixels")(
      width, height, format, pixels, pitch, sdl_rgba_bytes, rgba.data(), width * 4);
  return from_rgba(width, height, rgba, false);
}

}  // namespace modproof::host::hooks
