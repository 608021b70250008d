// The keyboard, through the SDL that the game has loaded.
#include "host/hooks/input_linux.hpp"

#include <algorithm>
#include <cctype>

#include "host/hooks/sdl/sdl_linux.hpp"

namespace modproof::host::hooks {
namespace {

using Kind = Control::Kind;

constexpr int scancode_count = 232;
constexpr int shift_keys = 0x3;
constexpr int command_keys = 0xfc0;
constexpr int caps_lock = 0x2000;
constexpr int caps_lock_key = 57;
constexpr int first_keypad_key = 84;

// Scancodes 224 to 231 are ctrl, shift, alt and the system key, on the left and then on the right.
int update_modifiers(int scancode, bool pressed) {
  constexpr std::array masks{0x40, 0x1, 0x100, 0x400, 0x80, 0x2, 0x200, 0x800};
  const int mask = scancode >= 224 ? masks.at(static_cast<std::size_t>(scancode - 224)) : 0;
  const int before = sdl_call<std::uint16_t()>("SDL_GetModState")();
  const int modifiers =
      (pressed ? before | mask : before & ~mask) ^ (pressed && scancode == caps_lock_key ? caps_lock : 0);
  sdl_call<void(int)>("SDL_SetModState")(modifiers);
  return modifiers;
}

// What the key types on a US keyboard with Num Lock on; 0 for nothing.
char character_of(const Sdl::Key& key) {
  constexpr std::string_view keypad = "/*-+\n1234567890.";
  constexpr std::string_view plain = "1234567890-=[]\\;'`,./";
  constexpr std::string_view shifted = "!@#$%^&*()_+{}|:\"~<>?";
  if (const auto at = static_cast<std::size_t>(key.scancode - first_keypad_key); at < keypad.size())
    return keypad[at] == '\n' ? '\0' : keypad[at];
  if (key.keycode < ' ' || key.keycode > '~') return 0;
  const auto character = static_cast<char>(key.keycode);
  const bool has_shift = (key.modifiers & shift_keys) != 0;
  if (const std::size_t at = plain.find(character); at != std::string_view::npos)
    return has_shift ? shifted[at] : character;
  return has_shift != ((key.modifiers & caps_lock) != 0) ? static_cast<char>(std::toupper(character)) : character;
}

}  // namespace

void type_by_sdl(const std::string& character) {
  if (!sdl().takes_text()) throw Error("the game has switched text input off, so nobody could type now");
  sdl().push_text(character);
}

void expose_window() {
  if (sdl_window() != nullptr) sdl().push_news(Sdl::News::exposed);
}

// SDL follows the closing of a game's last window with a request to quit.
void close_sdl_window() {
  sdl().push_news(Sdl::News::closing);
  push_sdl_event(sdl_quit);
}

void set_sdl_key(int scancode, bool pressed) {
  const Sdl::Key key{scancode, sdl().keycode_of(scancode), update_modifiers(scancode, pressed), pressed};
  sdl().push_key(key);
  if (pressed && character_of(key) != 0 && (key.modifiers & command_keys) == 0 && sdl().takes_text())
    type_by_sdl(std::string(1, character_of(key)));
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

}  // namespace modproof::host::hooks
