// What the hooks of the ways to show a picture share.
#pragma once

#include <functional>

#include "host/hooks/graphics.hpp"

namespace modproof::host::hooks {

struct Viewing {
  bool is_hooked = false;
  bool on_display = false;
  bool drawing = false;
  bool keeping = false;
  bool skips_all = false;
  std::optional<Point> window;  // its size, if the test gives one
};
const Viewing& viewing();

// A draw call that could be needed later is skipped; pixels are read.
void note_skipped();
void note_look();

// Call just before the game shows a picture. Each function is called only if its answer is wanted.
void note_picture(const char* way, const std::function<std::string()>& renderer,
                  const std::function<Picture()>& read);

// From rows of four bytes a pixel, red first.
Picture from_rgba(int width, int height, const std::vector<unsigned char>& rgba, bool is_upside_down);

// The last that the game has made; null for none.
void* sdl_window();

// OpenGL. `Lookup` is the window system's own way to find its functions.
using Lookup = void* (*)(const char* name);

// What the game gets when it looks a function up.
void* substitute_gl(const char* name, Lookup lookup);
void note_gl_picture(const char* way, Lookup lookup, const std::function<std::pair<int, int>()>& size);
// False for a draw call that may be skipped.
bool is_gl_drawing_seen();
// What goes into a display list is drawn later.
void note_gl_list(bool is_recording);

}  // namespace modproof::host::hooks
