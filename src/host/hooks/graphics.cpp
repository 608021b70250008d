#include <utility>

#include "host/hooks/viewing.hpp"

namespace modproof::host::hooks {
namespace {

constinit Viewing state;
bool has_skipped = false;
bool has_missed = false;

struct Seen {
  std::optional<Picture> picture;
  std::string renderer;
  const char* way = "";
};
Seen* seen = nullptr;

}  // namespace

const Viewing& viewing() { return state; }

void hook_graphics(bool on_display, std::optional<Point> window) {
  state = {.is_hooked = true, .on_display = on_display, .drawing = on_display, .window = window};
  seen = new Seen;
}

void prepare_frame(bool draw, bool keep) {
  state.drawing = draw || state.on_display;
  state.keeping = keep;
}

void draw_rest_of_frame() { state.drawing = true; }

void skip_all_drawing(bool skips) { state.skips_all = skips; }

void note_skipped() { has_skipped = true; }

void note_look() { has_missed = has_skipped; }

bool has_missed_drawing() { return has_missed; }

void note_picture(const char* way, const std::function<std::string()>& renderer,
                  const std::function<Picture()>& read) {
  if (!state.is_hooked) return;
  seen->way = way;
  if (seen->renderer.empty()) seen->renderer = renderer();
  if (!state.keeping) return;
  note_look();
  seen->picture = read();
}

Picture from_rgba(int width, int height, const std::vector<unsigned char>& rgba, bool is_upside_down) {
  Picture picture{width, height, {}};
  picture.rgb.reserve(rgba.size() / 4 * 3);
  const auto row_bytes = static_cast<std::size_t>(width) * 4;
  for (int row = 0; row < height; ++row) {
    const std::size_t start = static_cast<std::size_t>(is_upside_down ? height - 1 - row : row) * row_bytes;
    for (std::size_t at = start; at < start + row_bytes; at += 4) {
      picture.rgb.insert(picture.rgb.end(), {rgba[at], rgba[at + 1], rgba[at + 2]});
    }
  }
  return picture;
}

std::optional<Picture> take_picture() {
  return seen != nullptr ? std::exchange(seen->picture, std::nullopt) : std::nullopt;
}

const Picture* kept_picture() { return seen != nullptr && seen->picture ? &*seen->picture : nullptr; }

std::string way_of_showing() { return seen != nullptr ? seen->way : ""; }

std::string renderer() { return seen != nullptr ? seen->renderer : ""; }

}  // namespace modproof::host::hooks
