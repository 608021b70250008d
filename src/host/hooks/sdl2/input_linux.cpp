// Through SDL 2, which the game has loaded.
#include "host/hooks/input_linux.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/viewing.hpp"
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
  std::uint64_t modifiers;
  std::array<std::uint64_t, 3> rest;
};
constexpr std::uint32_t key_down = 0x300;
constexpr std::uint32_t key_up = 0x301;
constexpr int shift_keys = 0x3;
constexpr int command_keys = 0xfc0;

// SDL_TextInputEvent and SDL_MouseButtonEvent, likewise.
struct TextEvent {
  std::uint32_t type = 0x303;
  std::array<std::uint32_t, 2> timestamp_and_window{};
  std::array<char, 44> text{};
};
struct ButtonEvent {
  std::uint32_t type;
  std::array<std::uint32_t, 3> timestamp_window_and_mouse;
  std::uint8_t button;
  std::uint8_t pressed;
  std::uint16_t clicks;
  int x;
  int y;
  std::array<std::uint32_t, 7> rest;
};
constexpr std::uint32_t button_down = 0x401;
constexpr std::uint32_t button_up = 0x402;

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

// Scancodes 224 to 231 are ctrl, shift, alt and the system key, on the left and then on the right.
int update_modifiers(int scancode, bool pressed) {
  constexpr std::array masks{0x40, 0x1, 0x100, 0x400, 0x80, 0x2, 0x200, 0x800};
  const int mask = scancode >= 224 ? masks.at(static_cast<std::size_t>(scancode - 224)) : 0;
  const int before = sdl<int()>("SDL_GetModState")();
  const int modifiers = pressed ? before | mask : before & ~mask;
  sdl<void(int)>("SDL_SetModState")(modifiers);
  return modifiers;
}

// What the key types on a US keyboard.
void type_key(int keycode, int modifiers) {
  if (keycode < ' ' || keycode > '~' || (modifiers & command_keys) != 0 ||
      sdl<int()>("SDL_IsTextInputActive")() == 0)
    return;
  constexpr std::string_view plain = "1234567890-=[]\\;'`,./";
  constexpr std::string_view shifted = "!@#$%^&*()_+{}|:\"~<>?";
  auto character = static_cast<char>(keycode);
  if ((modifiers & shift_keys) != 0) {
    const std::size_t at = plain.find(character);
    character = at != std::string_view::npos ? shifted[at] : static_cast<char>(std::toupper(character));
  }
  type_by_sdl(std::string(1, character));
}

std::uint32_t window_id() {
  return sdl_window() != nullptr ? sdl<std::uint32_t(void*)>("SDL_GetWindowID")(sdl_window()) : 0;
}

}  // namespace

void type_by_sdl(const std::string& character) {
  TextEvent event;
  event.timestamp_and_window[1] = window_id();
  character.copy(event.text.data(), 4);
  sdl<int(TextEvent*)>("SDL_PushEvent")(&event);
}

void move_sdl_mouse(int x, int y) { sdl<void(void*, int, int)>("SDL_WarpMouseInWindow")(sdl_window(), x, y); }

void expose_window() {
  constexpr std::uint32_t window_event = 0x200;
  constexpr std::uint32_t exposed = 3;
  if (sdl_window() == nullptr) return;
  std::array<std::uint32_t, 14> event{window_event, 0, window_id(), exposed};
  sdl<int(void*)>("SDL_PushEvent")(event.data());
}

// SDL follows the closing of a game's last window with a request to quit.
void close_sdl_window() {
  constexpr std::uint32_t window_event = 0x200;
  constexpr std::uint32_t closed = 14;
  constexpr std::uint32_t quit_request = 0x100;
  for (std::array<std::uint32_t, 14> event :
       {std::array<std::uint32_t, 14>{window_event, 0, window_id(), closed}, {quit_request}})
    sdl<int(void*)>("SDL_PushEvent")(event.data());
}

void set_sdl_mouse_button(int button, bool pressed) {
  ButtonEvent event{pressed ? button_down : button_up,
                    {0, window_id(), 0},
                    static_cast<std::uint8_t>(button),
                    pressed,
                    1,
                    0,
                    0,
                    {}};
  sdl<unsigned(int*, int*)>("SDL_GetMouseState")(&event.x, &event.y);
  sdl<int(ButtonEvent*)>("SDL_PushEvent")(&event);
}

void set_sdl_key(int scancode, bool pressed) {
  const int modifiers = update_modifiers(scancode, pressed);
  KeyEvent event{};
  event.type = pressed ? key_down : key_up;
  event.pressed = pressed ? 1 : 0;
  event.window = window_id();
  event.scancode = scancode;
  event.keycode = sdl<int(int)>("SDL_GetKeyFromScancode")(scancode);
  event.modifiers = static_cast<std::uint64_t>(modifiers);
  sdl<int(KeyEvent*)>("SDL_PushEvent")(&event);
  if (pressed) type_key(event.keycode, modifiers);
  // A pushed event does not reach the table that games poll.
  sdl<std::uint8_t*(int*)>("SDL_GetKeyboardState")(nullptr)[scancode] = event.pressed;
}

std::vector<Control> list_sdl_keys() {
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

void plug_in_pad() {
  constexpr unsigned joysticks = 0x200;
  if (sdl<unsigned(unsigned)>("SDL_WasInit")(joysticks) == 0)
    throw Error("no pad: the game has not asked SDL for any");
  const int device =
      sdl<int(int, int, int, int)>("SDL_JoystickAttachVirtual")(game_controller, axis_count, button_count, 0);
  pad = sdl<void*(int)>("SDL_JoystickOpen")(device);
  if (pad == nullptr) throw Error("cannot plug in a pad: {}", sdl<const char*()>("SDL_GetError")());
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
  if (pad == nullptr) {
    throw Error("the pad is not plugged in: the log says why");
  } else if (control.kind == Kind::button) {
    sdl<int(void*, int, std::uint8_t)>("SDL_JoystickSetVirtualButton")(pad, control.number, value != 0 ? 1 : 0);
  } else {
    set_axis(control.number, control.kind == Kind::trigger ? std::abs(value) * 2 - 1 : value);
  }
}

}  // namespace modproof::host::hooks
