// OpenGL: draw calls that nobody would see are skipped.
#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "host/hooks/libraries.hpp"
#include "host/hooks/viewing.hpp"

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

struct OpenGl {
  // What goes into a framebuffer of the game's own may be shown or read at any later time.
  bool draws_to_framebuffer = false;
  bool is_recording_list = false;

  // Looked up once: in a forked copy, asking the GL library again makes it forget its context.
  std::array<DrawCall*, draw_calls.size()> real_draws{};
  std::array<DrawCall*, 2> real_reads{};
  void (*bind_framebuffer)(unsigned, unsigned) = nullptr;
  void (*read_pixels)(int, int, int, int, unsigned, unsigned, void*) = nullptr;
  void (*get_integer)(unsigned, int*) = nullptr;
  const char* (*get_string)(unsigned) = nullptr;
  void (*finish)() = nullptr;
};
OpenGl& gl() {
  static auto* const state = new OpenGl;
  return *state;
}

template <std::size_t Index>
void draw_if_seen(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k) {
  if (is_gl_drawing_seen()) gl().real_draws[Index](a, b, c, d, e, f, g, h, i, j, k);
}

constexpr auto draw_hooks = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return std::array<DrawCall*, sizeof...(Index)>{draw_if_seen<Index>...};
}(std::make_index_sequence<draw_calls.size()>());

template <std::size_t Index>
void read_and_tell(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k) {
  note_look();
  gl().real_reads[Index](a, b, c, d, e, f, g, h, i, j, k);
}

void bind_framebuffer(unsigned target, unsigned name) {
  gl().bind_framebuffer(target, name);
  if (target == gl_read_framebuffer) return;
  gl().draws_to_framebuffer = name != 0;
}

template <class Function>
void look_up(Function*& function, const char* name, Lookup lookup) {
  if (function != nullptr) return;
  function = reinterpret_cast<Function*>(lookup(name));
  keep_loaded(reinterpret_cast<void*>(function));
}

Picture read_back_buffer(std::pair<int, int> size) {
  const auto [width, height] = size;
  std::vector<unsigned char> rgba(static_cast<std::size_t>(width) * static_cast<std::size_t>(height) * 4);
  int games_own = 0;
  if (gl().bind_framebuffer != nullptr) gl().get_integer(gl_read_framebuffer_binding, &games_own);
  if (games_own != 0) gl().bind_framebuffer(gl_read_framebuffer, 0);
  gl().read_pixels(0, 0, width, height, gl_rgba, gl_unsigned_byte, rgba.data());
  if (games_own != 0) gl().bind_framebuffer(gl_read_framebuffer, static_cast<unsigned>(games_own));
  return from_rgba(width, height, rgba, true);
}

}  // namespace

bool is_gl_drawing_seen() {
  if (!viewing().is_hooked || viewing().drawing || gl().is_recording_list) return true;
  if (gl().draws_to_framebuffer && viewing().skips_all) note_skipped();
  return gl().draws_to_framebuffer && !viewing().skips_all;
}

void note_gl_list(bool is_recording) { gl().is_recording_list = is_recording; }

void* substitute_gl(const char* name, Lookup lookup) {
  void* const real = lookup(name);
  if (!viewing().is_hooked || real == nullptr) return real;
  const std::string_view wanted = name;
  if (const auto* found = std::ranges::find(draw_calls, wanted); found != draw_calls.end()) {
    const auto index = static_cast<std::size_t>(found - draw_calls.begin());
    keep_loaded(real);
    gl().real_draws.at(index) = reinterpret_cast<DrawCall*>(real);
    return reinterpret_cast<void*>(draw_hooks.at(index));
  }
  if (wanted == "glReadPixels" || wanted == "glGetTexImage") {
    const bool is_first = wanted == "glReadPixels";
    gl().real_reads.at(is_first ? 0 : 1) = reinterpret_cast<DrawCall*>(real);
    return reinterpret_cast<void*>(is_first ? read_and_tell<0> : read_and_tell<1>);
  }
  if (wanted == "glBindFramebuffer" || wanted == "glBindFramebufferEXT" || wanted == "glBindFramebufferOES") {
    look_up(gl().bind_framebuffer, name, lookup);
    return reinterpret_cast<void*>(bind_framebuffer);
  }
  return real;
}

void note_gl_picture(const char* way, Lookup lookup, const std::function<std::pair<int, int>()>& size) {
  if (!viewing().is_hooked) return;
  look_up(gl().bind_framebuffer, "glBindFramebuffer", lookup);
  look_up(gl().read_pixels, "glReadPixels", lookup);
  look_up(gl().get_integer, "glGetIntegerv", lookup);
  look_up(gl().get_string, "glGetString", lookup);
  look_up(gl().finish, "glFinish", lookup);
  note_picture(way, [] { return gl().get_string(gl_renderer); }, [&] { return read_back_buffer(size()); });
  if (!viewing().on_display && viewing().drawing) gl().finish();
}

}  // namespace modproof::host::hooks
