// OpenGL, as a game reaches it through SDL 2.
#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "host/hooks/graphics.hpp"
#include "host/hooks/interpose_linux.hpp"

namespace modproof::host::hooks {
namespace {

constexpr unsigned gl_renderer = 0x1f01;
constexpr unsigned gl_rgba = 0x1908;
constexpr unsigned gl_unsigned_byte = 0x1401;
constexpr unsigned gl_read_framebuffer = 0x8ca8;
constexpr unsigned gl_read_framebuffer_binding = 0x8caa;

// The calls that only put pixels somewhere. All take at most 11 arguments, none of them floating-point.
constexpr std::array<std::string_view, 18> draw_calls{
    "glClear",
    "glClearBufferfv",
    "glBlitFramebuffer",
    "glDrawArrays",
    "glDrawArraysIndirect",
    "glDrawArraysInstanced",
    "glDrawArraysInstancedBaseInstance",
    "glDrawElements",
    "glDrawElementsBaseVertex",
    "glDrawElementsIndirect",
    "glDrawElementsInstanced",
    "glDrawElementsInstancedBaseVertex",
    "glDrawElementsInstancedBaseVertexBaseInstance",
    "glDrawRangeElements",
    "glDrawRangeElementsBaseVertex",
    "glMultiDrawArrays",
    "glMultiDrawElements",
    "glMultiDrawElementsIndirect",
};

using Word = std::uintptr_t;
using DrawCall = void(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

struct Graphics {
  bool on_display = false;
  bool drawing = false;
  bool keeping = false;
  std::optional<Picture> picture;
  std::string renderer;

  // What a game draws into a framebuffer in the frame that made it, such as a map while a level loads, it often
  // draws only once. That is never skipped.
  std::vector<unsigned> new_framebuffers;
  bool target_is_new = false;

  // Looked up once: in a forked copy, asking the GL library again makes it forget its context.
  std::array<DrawCall*, draw_calls.size()> real_draws{};
  void (*gen_framebuffers)(int, unsigned*) = nullptr;
  void (*bind_framebuffer)(unsigned, unsigned) = nullptr;
  void (*read_pixels)(int, int, int, int, unsigned, unsigned, void*) = nullptr;
  void (*get_integer)(unsigned, int*) = nullptr;
  const char* (*get_string)(unsigned) = nullptr;
  void (*finish)() = nullptr;
};
Graphics* graphics = nullptr;

template <std::size_t Index>
void draw_if_seen(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k) {
  if (graphics->drawing || graphics->target_is_new) graphics->real_draws[Index](a, b, c, d, e, f, g, h, i, j, k);
}

constexpr auto draw_hooks = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return std::array<DrawCall*, sizeof...(Index)>{draw_if_seen<Index>...};
}(std::make_index_sequence<draw_calls.size()>());

void gen_framebuffers(int count, unsigned* names) {
  graphics->gen_framebuffers(count, names);
  graphics->new_framebuffers.insert(graphics->new_framebuffers.end(), names, names + count);
}

void bind_framebuffer(unsigned target, unsigned name) {
  graphics->bind_framebuffer(target, name);
  if (target == gl_read_framebuffer) return;
  graphics->target_is_new = std::ranges::find(graphics->new_framebuffers, name) != graphics->new_framebuffers.end();
}

void* real_address(const char* name) {
  static auto* const real = original<void*(const char*)>("SDL_GL_GetProcAddress");
  return real(name);
}

template <class Function>
void look_up(Function*& function, const char* name) {
  if (function == nullptr) function = reinterpret_cast<Function*>(real_address(name));
}

Picture read_back_buffer(void* window) {
  Picture picture;
  original<void(void*, int*, int*)>("SDL_GL_GetDrawableSize")(window, &picture.width, &picture.height);
  const auto row_bytes = static_cast<std::size_t>(picture.width) * 4;
  std::vector<unsigned char> rgba(row_bytes * static_cast<std::size_t>(picture.height));
  int games_own = 0;
  graphics->get_integer(gl_read_framebuffer_binding, &games_own);
  graphics->bind_framebuffer(gl_read_framebuffer, 0);
  graphics->read_pixels(0, 0, picture.width, picture.height, gl_rgba, gl_unsigned_byte, rgba.data());
  graphics->bind_framebuffer(gl_read_framebuffer, static_cast<unsigned>(games_own));
  for (std::size_t row_end = rgba.size(); row_end > 0; row_end -= row_bytes) {
    for (std::size_t at = row_end - row_bytes; at < row_end; at += 4) {
      picture.rgb.insert(picture.rgb.end(), {rgba[at], rgba[at + 1], rgba[at + 2]});
    }
  }
  return picture;
}

}  // namespace

void hook_graphics(bool on_display) { graphics = new Graphics{.on_display = on_display, .drawing = on_display}; }

void prepare_frame(bool draw, bool keep) {
  if (graphics == nullptr) return;
  graphics->drawing = draw || graphics->on_display;
  graphics->keeping = keep;
  graphics->new_framebuffers.clear();
  graphics->target_is_new = false;
}

std::optional<Picture> take_picture() {
  return graphics != nullptr ? std::exchange(graphics->picture, std::nullopt) : std::nullopt;
}

std::string renderer() { return graphics != nullptr ? graphics->renderer : ""; }

// NOLINTBEGIN(readability-identifier-naming)
MODPROOF_HOOK void* SDL_GL_GetProcAddress(const char* name) {
  void* const real = real_address(name);
  if (graphics == nullptr || real == nullptr) return real;
  const std::string_view wanted = name;
  if (const auto* found = std::ranges::find(draw_calls, wanted); found != draw_calls.end()) {
    const auto index = static_cast<std::size_t>(found - draw_calls.begin());
    graphics->real_draws.at(index) = reinterpret_cast<DrawCall*>(real);
    return reinterpret_cast<void*>(draw_hooks.at(index));
  }
  if (wanted == "glGenFramebuffers") {
    look_up(graphics->gen_framebuffers, name);
    return reinterpret_cast<void*>(gen_framebuffers);
  }
  if (wanted == "glBindFramebuffer") {
    look_up(graphics->bind_framebuffer, name);
    return reinterpret_cast<void*>(bind_framebuffer);
  }
  return real;
}

MODPROOF_HOOK void SDL_GL_SwapWindow(void* window) {
  static auto* const real = original<void(void*)>("SDL_GL_SwapWindow");
  if (graphics != nullptr) {
    look_up(graphics->bind_framebuffer, "glBindFramebuffer");
    look_up(graphics->read_pixels, "glReadPixels");
    look_up(graphics->get_integer, "glGetIntegerv");
    look_up(graphics->get_string, "glGetString");
    look_up(graphics->finish, "glFinish");
    if (graphics->renderer.empty()) graphics->renderer = graphics->get_string(gl_renderer);
    if (graphics->keeping) graphics->picture = read_back_buffer(window);
    if (!graphics->on_display && graphics->drawing) graphics->finish();
  }
  if (graphics == nullptr || graphics->on_display) real(window);
}

// SDL's offscreen driver has no window system to tell about, and games give up when they hear that.
MODPROOF_HOOK int SDL_GetWindowWMInfo(void* window, void* info) {
  const int known = original<int(void*, void*)>("SDL_GetWindowWMInfo")(window, info);
  return graphics != nullptr && !graphics->on_display ? 1 : known;
}
// NOLINTEND(readability-identifier-naming)

}  // namespace modproof::host::hooks
