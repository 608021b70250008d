// Through the SDL that the game has loaded.
#include "host/hooks/input_linux.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include "host/hooks/sdl/sdl_linux.hpp"

namespace modproof::host::hooks {
namespace {

using Kind = Control::Kind;

constexpr unsigned joysticks = 0x200;
constexpr int axis_count = 6;
constexpr int button_count = 15;
constexpr int scancode_count = 232;
constexpr int shift_keys = 0x3;
constexpr int command_keys = 0xfc0;

void* pad = nullptr;
bool is_pad_due = false;

// Scancodes 224 to 231 are ctrl, shift, alt and the system key, on the left and then on the right.
int update_modifiers(int scancode, bool pressed) {
  constexpr std::array masks{0x40, 0x1, 0x100, 0x400, 0x80, 0x2, 0x200, 0x800};
  const int mask = scancode >= 224 ? masks.at(static_cast<std::size_t>(scancode - 224)) : 0;
  const int before = sdl_call<std::uint16_t()>("SDL_GetModState")();
  const int modifiers = pressed ? before | mask : before & ~mask;
  sdl_call<void(int)>("SDL_SetModState")(modifiers);
  return modifiers;
}

// What the key types on a US keyboard.
void type_key(int keycode, int modifiers) {
  if (keycode < ' ' || keycode > '~' || (modifiers & command_keys) != 0 || !sdl().takes_text()) return;
  constexpr std::string_view plain = "1234567890-=[]\\;'`,./";
  constexpr std::string_view shifted = "!@#$%^&*()_+{}|:\"~<>?";
  auto character = static_cast<char>(keycode);
  if ((modifiers & shift_keys) != 0) {
    const std::size_t at = plain.find(character);
    character = at != std::string_view::npos ? shifted[at] : static_cast<char>(std::toupper(character));
  }
  type_by_sdl(std::string(1, character));
}

}  // namespace

void type_by_sdl(const std::string& character) { sdl().push_text(character); }

void move_sdl_mouse(int x, int y) { sdl().move_mouse(x, y); }

void set_sdl_mouse_button(int button, bool pressed) { sdl().push_mouse_button(button, pressed); }

void expose_window() {
  if (sdl_window() != nullptr) sdl().push_exposure();
}

// SDL follows the closing of a game's last window with a request to quit.
void close_sdl_window() {
  sdl().push_closing();
  push_sdl_event(sdl_quit);
}

void set_sdl_key(int scancode, bool pressed) {
  const Sdl::Key key{scancode, sdl().keycode_of(scancode), update_modifiers(scancode, pressed), pressed};
  sdl().push_key(key);
  if (pressed) type_key(key.keycode, key.modifiers);
  // A pushed event does not reach the table that games poll.
  sdl_call<std::uint8_t*(int*)>("SDL_GetKeyboardState")(nullptr)[scancode] = pressed ? 1 : 0;
}

std::vector<Control> list_sdl_keys() {
  std::vector<Control> all{{"enter", Kind::key, 40}, {"esc", Kind::key, 41}};
  for (int scancode = 0; scancode < scancode_count; ++scancode) {
    std::string name = sdl_call<const char*(int)>("SDL_GetScancodeName")(scancode);
    std::ranges::transform(name, name.begin(), [](unsigned char letter) {
      return static_cast<char>(letter == ' ' ? '_' : std::tolower(letter));
    });
    if (!name.empty()) all.push_back({name, Kind::key, scancode});
  }
  return all;
}

void plug_in_pad_early() { is_pad_due = true; }

void plug_in_pad_if_due() {
  try {
    if (is_pad_due && sdl_call<unsigned(unsigned)>("SDL_WasInit")(joysticks) != 0 &&
        std::exchange(is_pad_due, false))
      plug_in_pad();
  } catch (const Error&) {
    return;  // It is tried again with the first frame, which logs why not.
  }
}

void plug_in_pad() {
  if (pad != nullptr) return;
  if (sdl_call<unsigned(unsigned)>("SDL_WasInit")(joysticks) == 0)
    throw Error("no pad: the game has not asked SDL for any");
  pad = sdl().open_pad(axis_count, button_count);
  if (pad == nullptr) throw Error("cannot plug in a pad: {}", sdl_call<const char*()>("SDL_GetError")());
  for (const Control& control : pad_controls()) move_control(control, 0);
}

bool has_pad() { return pad != nullptr; }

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

void move_pad_control(const Control& control, double value) {
  if (pad == nullptr) throw Error("the pad is not plugged in: the log says why");
  if (control.kind == Kind::button) return sdl().set_button(pad, control.number, value != 0);
  const double position = control.kind == Kind::trigger ? std::abs(value) * 2 - 1 : value;
  sdl().set_axis(pad, control.number, static_cast<std::int16_t>(std::lround(position * 32767)));
}

}  // namespace modproof::host::hooks
