// One display at 60 Hz, with the usual modes.

#include <algorithm>

#include "host/hooks/sdl/desktop_linux.hpp"

namespace modproof::host::hooks {
namespace {

struct Mode2 {
  int format = sdl_xrgb;
  Point size;
  int rate = refresh_rate;
  void* internal = nullptr;
};
struct Mode3 {
  unsigned display = 0;
  int format = sdl_xrgb;
  Point size;
  float density = 1;
  float rate = refresh_rate;
  std::array<int, 2> exact_rate{refresh_rate, 1};
  void* internal = nullptr;
};
struct Area {
  Point corner;
  Point size;
};

// The largest first.
const std::vector<Point>& modes() {
  static const auto* const all = [] {
    const Point whole = display_size();
    auto* list = new std::vector{whole};
    for (const Point usual : {Point{1920, 1080}, Point{1680, 1050}, Point{1600, 900}, Point{1440, 900},
                              Point{1366, 768}, Point{1280, 1024}, Point{1280, 800}, Point{1280, 720},
                              Point{1024, 768}, Point{800, 600}, Point{640, 480}}) {
      if (usual != whole && usual.x <= whole.x && usual.y <= whole.y) list->push_back(usual);
    }
    return list;
  }();
  return *all;
}

// SDL 2 counts displays from 0, and SDL 3 gives them ids. SDL itself refuses any other.
bool is_ours(unsigned display) {
  if (!has_own_desktop()) return false;
  return is_sdl2() ? display == 0 : display != 0 && display == sdl_call<unsigned()>("SDL_GetPrimaryDisplay")();
}

// SDL 2 fills a mode in, and SDL 3 points to one of its own.
Word answer_mode(unsigned display, Point size, void* out) {
  if (is_sdl2()) {
    if (out != nullptr) *static_cast<Mode2*>(out) = {.size = size};
    return 0;
  }
  static auto* const kept = new std::vector<Mode3>(modes().size());
  Mode3& mode = kept->at(static_cast<std::size_t>(std::ranges::find(modes(), size) - modes().begin()));
  mode = {.display = display, .size = size};
  return reinterpret_cast<Word>(&mode);
}

int answer_area(Area* out) {
  if (out != nullptr) *out = {{}, display_size()};
  return sdl().success();
}

}  // namespace

std::optional<Point> mode_for(Point size) {
  const auto found = std::find_if(modes().rbegin(), modes().rend(),
                                  [&](Point mode) { return mode.x >= size.x && mode.y >= size.y; });
  return found != modes().rend() ? std::optional(*found) : std::nullopt;
}

// NOLINTBEGIN(readability-identifier-naming)
MODPROOF_HOOK Word SDL_GetDesktopDisplayMode(unsigned display, void* out) {
  return is_ours(display) ? answer_mode(display, display_size(), out)
                          : MODPROOF_REAL(SDL_GetDesktopDisplayMode)(display, out);
}

MODPROOF_HOOK Word SDL_GetCurrentDisplayMode(unsigned display, void* out) {
  return is_ours(display) ? answer_mode(display, current_mode(), out)
                          : MODPROOF_REAL(SDL_GetCurrentDisplayMode)(display, out);
}

MODPROOF_HOOK int SDL_GetDisplayBounds(unsigned display, void* out) {
  return is_ours(display) ? answer_area(static_cast<Area*>(out))
                          : MODPROOF_REAL(SDL_GetDisplayBounds)(display, out);
}

MODPROOF_HOOK int SDL_GetDisplayUsableBounds(unsigned display, void* out) {
  return is_ours(display) ? answer_area(static_cast<Area*>(out))
                          : MODPROOF_REAL(SDL_GetDisplayUsableBounds)(display, out);
}

// Of SDL 2 alone.
MODPROOF_HOOK int SDL_GetDisplayDPI(unsigned display, float* diagonal, float* across, float* down) {
  if (!is_ours(display)) return MODPROOF_REAL(SDL_GetDisplayDPI)(display, diagonal, across, down);
  for (float* dots : {diagonal, across, down}) {
    if (dots != nullptr) *dots = 96;
  }
  return 0;
}

MODPROOF_HOOK int SDL_GetNumDisplayModes(unsigned display) {
  return is_ours(display) ? static_cast<int>(modes().size()) : MODPROOF_REAL(SDL_GetNumDisplayModes)(display);
}

MODPROOF_HOOK int SDL_GetDisplayMode(unsigned display, unsigned number, void* out) {
  if (!is_ours(display) || number >= modes().size()) return MODPROOF_REAL(SDL_GetDisplayMode)(display, number, out);
  return static_cast<int>(answer_mode(display, modes()[number], out));
}

MODPROOF_HOOK void* SDL_GetClosestDisplayMode(unsigned display, const void* wanted, void* out) {
  if (!is_ours(display) || wanted == nullptr || out == nullptr)
    return MODPROOF_REAL(SDL_GetClosestDisplayMode)(display, wanted, out);
  const std::optional<Point> size = mode_for(static_cast<const Mode2*>(wanted)->size);
  if (size) answer_mode(display, *size, out);
  return size ? out : nullptr;
}

// Of SDL 3 alone.
MODPROOF_HOOK void* SDL_GetFullscreenDisplayModes(unsigned display, int* count) {
  if (!is_ours(display)) return MODPROOF_REAL(SDL_GetFullscreenDisplayModes)(display, count);
  auto* list = sdl_call<Word*(std::size_t, std::size_t)>("SDL_calloc")(modes().size() + 1, sizeof(Word));
  std::ranges::transform(modes(), list, [&](Point size) { return answer_mode(display, size, nullptr); });
  if (count != nullptr) *count = static_cast<int>(modes().size());
  return list;
}

MODPROOF_HOOK bool SDL_GetClosestFullscreenDisplayMode(unsigned display, int width, int height, float rate,
                                                       bool dense, void* out) {
  if (!is_ours(display) || out == nullptr)
    return MODPROOF_REAL(SDL_GetClosestFullscreenDisplayMode)(display, width, height, rate, dense, out);
  const std::optional<Point> size = mode_for({width, height});
  if (size) *static_cast<Mode3*>(out) = {.display = display, .size = *size};
  return size.has_value();
}
// NOLINTEND(readability-identifier-naming)

}  // namespace modproof::host::hooks
