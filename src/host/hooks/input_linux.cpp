// Through SDL 2, which the game has loaded.
#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "host/hooks/input.hpp"
#include "host/hooks/interpose_linux.hpp"
#include "os/error.hpp"

namespace modproof::host::hooks {
namespace {

using Kind = Control::Kind;

constexpr int game_controller = 1;
constexpr int axis_count = 6;
constexpr int button_count = 15;
constexpr int scancode_count = 232;

// SDL_KeyboardEvent, padded to the size of SDL_Event.
struct KeyEvent {
  std::uint32_t type;
  std::uint32_t timestamp;
  std::uint32_t window;
  std::uint8_t pressed;
  std::array<std::uint8_t, 3> repeat_and_padding;
  int scancode;
  int keycode;
  std::array<std::uint64_t, 4> rest;
};
constexpr std::uint32_t key_down = 0x300;
constexpr std::uint32_t key_up = 0x301;

void* pad = nullptr;

template <class Function>
Function* sdl(const char* name) {
  auto* function = original<Function>(name);
  if (function == nullptr) throw Error("input needs a game that uses SDL 2.0.14 or later: it has no {}", name);
  return function;
}

void set_axis(int axis, double value) {
  sdl<int(void*, int, std::int16_t)>("SDL_JoystickSetVirtualAxis")(
      pad, axis, static_cast<std::int16_t>(std::lround(value * 32767)));
}

void set_key(int scancode, bool pressed) {
  KeyEvent event{};
  event.type = pressed ? key_down : key_up;
  event.pressed = pressed ? 1 : 0;
  event.scancode = scancode;
  event.keycode = sdl<int(int)>("SDL_GetKeyFromScancode")(scancode);
  sdl<int(KeyEvent*)>("SDL_PushEvent")(&event);
  // A pushed event does not reach the table that games poll.
  sdl<std::uint8_t*(int*)>("SDL_GetKeyboardState")(nullptr)[scancode] = event.pressed;
}

std::vector<Control> list_keys() {
  std::vector<Control> all{{"enter", Kind::key, 40}, {"esc", Kind::key, 41}};
  for (int scancode = 0; scancode < scancode_count; ++scancode) {
    std::string name = sdl<const char*(int)>("SDL_GetScancodeName")(scancode);
    std::ranges::transform(name, name.begin(), [](unsigned char letter) {
      return static_cast<char>(letter == ' ' ? '_' : std::tolower(letter));
    });
    if (!name.empty()) all.push_back({name, Kind::key, scancode});
  }
  return all;
}

}  // namespace

void plug_in_pad() {
  const int device =
      sdl<int(int, int, int, int)>("SDL_JoystickAttachVirtual")(game_controller, axis_count, button_count, 0);
  pad = sdl<void*(int)>("SDL_JoystickOpen")(device);
  if (pad == nullptr) throw Error("cannot plug in a pad: {}", sdl<const char*()>("SDL_GetError")());
  for (const Control& control : pad_controls()) move_control(control, 0);
}

// Numbered as SDL numbers a game controller's.
const std::vector<Control>& pad_controls() {
  static const auto* all =
      new std::vector<Control>{{"a", Kind::button, 0},      {"b", Kind::button, 1},     {"x", Kind::button, 2},
                               {"y", Kind::button, 3},      {"lb", Kind::button, 9},    {"rb", Kind::button, 10},
                               {"lt", Kind::trigger, 4},    {"rt", Kind::trigger, 5},   {"ls", Kind::button, 7},
                               {"rs", Kind::button, 8},     {"start", Kind::button, 6}, {"back", Kind::button, 4},
                               {"up", Kind::button, 11},    {"down", Kind::button, 12}, {"left", Kind::button, 13},
                               {"right", Kind::button, 14}, {"left_x", Kind::stick, 0}, {"left_y", Kind::stick, 1},
                               {"right_x", Kind::stick, 2}, {"right_y", Kind::stick, 3}};
  return *all;
}

const std::vector<Control>& keys() {
  static const auto* all = new std::vector<Control>(list_keys());
  return *all;
}

void move_control(const Control& control, double value) {
  if (control.kind == Kind::key) {
    set_key(control.number, value != 0);
  } else if (pad == nullptr) {
    throw Error("the pad is not plugged in: the log says why");
  } else if (control.kind == Kind::button) {
    sdl<int(void*, int, std::uint8_t)>("SDL_JoystickSetVirtualButton")(pad, control.number, value != 0 ? 1 : 0);
  } else {
    set_axis(control.number, control.kind == Kind::trigger ? std::abs(value) * 2 - 1 : value);
  }
}

}  // namespace modproof::host::hooks
