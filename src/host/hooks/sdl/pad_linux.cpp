// A virtual pad of SDL's own.

#include <cmath>

#include "host/hooks/input_linux.hpp"
#include "host/hooks/sdl/sdl_linux.hpp"

namespace modproof::host::hooks {
namespace {

constexpr unsigned joysticks = 0x200;
constexpr int axis_count = 6;
constexpr int button_count = 15;

void* pad = nullptr;
bool is_pad_wanted = false;

// Call whenever the game may have begun or ended to read pads.
void follow_game() {
  if (!reads_pads()) {
    pad = nullptr;
    return;
  }
  try {
    if (is_pad_wanted) plug_in_pad();
  } catch (const Error&) {
    return;  // The first step with the pad tries again, and says why not.
  }
}

}  // namespace

bool reads_pads() { return loaded_sdl() != nullptr && sdl_call<unsigned(unsigned)>("SDL_WasInit")(joysticks) != 0; }

void want_pad() { is_pad_wanted = true; }

bool plug_in_pad() {
  if (pad != nullptr) return false;
  if (!reads_pads()) throw Error("no pad: the game has not asked SDL for any");
  pad = sdl().open_pad(axis_count, button_count);
  if (pad == nullptr) throw Error("cannot plug in a pad: {}", sdl_call<const char*()>("SDL_GetError")());
  want_pad();
  for (const Control& control : pad_controls()) move_control(control, 0);
  return true;
}

// Numbered as SDL numbers a game controller's.
const std::vector<Control>& pad_controls() {
  static const auto* all =
      new std::vector<Control>{{"a", Control::Kind::button, 0},      {"b", Control::Kind::button, 1},
                               {"x", Control::Kind::button, 2},      {"y", Control::Kind::button, 3},
                               {"lb", Control::Kind::button, 9},     {"rb", Control::Kind::button, 10},
                               {"lt", Control::Kind::trigger, 4},    {"rt", Control::Kind::trigger, 5},
                               {"ls", Control::Kind::button, 7},     {"rs", Control::Kind::button, 8},
                               {"start", Control::Kind::button, 6},  {"back", Control::Kind::button, 4},
                               {"up", Control::Kind::button, 11},    {"down", Control::Kind::button, 12},
                               {"left", Control::Kind::button, 13},  {"right", Control::Kind::button, 14},
                               {"left_x", Control::Kind::stick, 0},  {"left_y", Control::Kind::stick, 1},
                               {"right_x", Control::Kind::stick, 2}, {"right_y", Control::Kind::stick, 3}};
  return *all;
}

void move_pad_control(const Control& control, double value) {
  if (pad == nullptr) return;  // the game has stopped reading it
  if (control.kind == Control::Kind::button) return sdl().set_button(pad, control.number, value != 0);
  const double position = control.kind == Control::Kind::trigger ? std::abs(value) * 2 - 1 : value;
  sdl().set_axis(pad, control.number, static_cast<std::int16_t>(std::lround(position * 32767)));
}

// NOLINTBEGIN(readability-identifier-naming)
MODPROOF_HOOK int SDL_Init(unsigned parts) {
  const int answer = MODPROOF_REAL(SDL_Init)(parts);
  follow_game();
  return answer;
}

MODPROOF_HOOK int SDL_InitSubSystem(unsigned parts) {
  const int answer = MODPROOF_REAL(SDL_InitSubSystem)(parts);
  follow_game();
  return answer;
}

MODPROOF_HOOK void SDL_QuitSubSystem(unsigned parts) {
  MODPROOF_REAL(SDL_QuitSubSystem)(parts);
  follow_game();
}

MODPROOF_HOOK void SDL_Quit() {
  MODPROOF_REAL(SDL_Quit)();
  follow_game();
}
// NOLINTEND(readability-identifier-naming)

}  // namespace modproof::host::hooks
