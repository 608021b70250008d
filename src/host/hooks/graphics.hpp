// Drawing only when somebody looks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/picture.hpp"
#include "protocol/point.hpp"

namespace modproof::host::hooks {

// Call before the game makes its window. Without a display, frames are never presented.
void hook_graphics(bool on_display, std::optional<Point> window);

// Call between frames: whether the next one is drawn, and whether it is kept for `take_picture`.
void prepare_frame(bool draw, bool keep);

// For a test that is not known to look at any picture: also what goes into the game's own framebuffers is skipped.
void skip_all_drawing(bool skips);
// Whether somebody has looked after all, and may have missed something.
bool has_missed_drawing();

// For a game that is about to look at its own picture.
void draw_rest_of_frame();
std::optional<Picture> take_picture();
// The same, but it stays there. Null for none.
const Picture* kept_picture();

// The driver's name for itself; empty until the game has shown a frame.
std::string renderer();
// "OpenGL through GLX"; likewise.
std::string way_of_showing();

}  // namespace modproof::host::hooks
