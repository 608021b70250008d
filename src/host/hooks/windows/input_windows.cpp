// Keys and the mouse: as messages to the game's window, and as the state that a game polls.

#include <algorithm>
#include <array>

#include "host/hooks/frame.hpp"
#include "host/hooks/viewing.hpp"
#include "host/hooks/windows/imports_windows.hpp"
#include "host/hooks/windows/pad_windows.hpp"
#include "os/process/process_windows.hpp"

namespace modproof::host::hooks {
namespace {

using Kind = Control::Kind;

constexpr BYTE down = 0x80;
std::array<BYTE, 256> key_states{};
POINT mouse{};

// With nobody watching, what is typed elsewhere on the desktop must not reach the game.
bool is_alone() { return viewing().is_hooked && !viewing().on_display; }

template <int Variant>
SHORT WINAPI get_key(int key) {
  if (key_states[static_cast<BYTE>(key)] != 0) return static_cast<SHORT>(0xff80);
  return is_alone() ? SHORT{0} : real<get_key<Variant>>(key);
}

BOOL WINAPI get_cursor(POINT* place) {
  if (!is_alone()) return GetCursorPos(place);
  *place = mouse;
  ClientToScreen(game_window(), place);
  return TRUE;
}

// Games pause, or stop reading input, when they are not in front.
template <int Variant>
HWND WINAPI get_focus() {
  HWND window = is_alone() && is_game_thread() ? game_window() : nullptr;
  return window != nullptr ? window : real<get_focus<Variant>>();
}

// A game that sleeps until there is input has its frames there, so it is never taken for hung.
void make_frames_until_message(HWND window, UINT first, UINT last) {
  const InputWait wait{true, reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0))};
  for (MSG next{}; PeekMessageW(&next, window, first, last, PM_NOREMOVE) == 0 && notice_input_wait(wait);) {
  }
}

template <int Variant>
BOOL WINAPI get_message(MSG* message, HWND window, UINT first, UINT last) {
  make_frames_until_message(window, first, last);
  return real<get_message<Variant>>(message, window, first, last);
}

BOOL WINAPI wait_message() {
  make_frames_until_message(nullptr, 0, 0);
  return HIWORD(GetQueueStatus(QS_ALLINPUT)) != 0 ? TRUE : WaitMessage();
}

// A game may pace itself by waiting for a message until its next frame is due, and then poll for the rest of a
// millisecond. `wait` takes a timeout.
template <class Wait>
DWORD wait_in_game_time(DWORD milliseconds, const Wait& wait) {
  constexpr std::int64_t millisecond_ns = 1'000'000;
  constexpr std::int64_t poll_ns = 250'000;
  if (!is_game_thread()) return wait(milliseconds);
  const InputWait input{true, reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0))};
  DWORD result = wait(0);
  while (result == WAIT_TIMEOUT && milliseconds == INFINITE && notice_input_wait(input)) result = wait(0);
  if (result != WAIT_TIMEOUT) return result;
  const bool is_real =
      milliseconds == INFINITE || must_really_sleep(std::max(milliseconds * millisecond_ns, poll_ns));
  return wait(is_real ? milliseconds : 0);
}

DWORD WINAPI wait_for_input(DWORD count, const HANDLE* objects, BOOL for_all, DWORD milliseconds, DWORD kinds) {
  return wait_in_game_time(milliseconds, [&](DWORD length) {
    return MsgWaitForMultipleObjects(count, objects, for_all, length, kinds);
  });
}

DWORD WINAPI wait_for_input_with(DWORD count, const HANDLE* objects, DWORD milliseconds, DWORD kinds, DWORD flags) {
  return wait_in_game_time(milliseconds, [&](DWORD length) {
    return MsgWaitForMultipleObjectsEx(count, objects, length, kinds, flags);
  });
}

void post(UINT message, WPARAM word, LPARAM detail) {
  HWND window = game_window();
  if (window == nullptr) throw Error("input needs a window, and the game has none now");
  PostMessageW(window, message, word, detail);
}

// The system's own table decides what a key types, and what GetKeyboardState tells.
void note_key(int key, bool pressed) {
  std::array<BYTE, 256> systems{};
  GetKeyboardState(systems.data());
  key_states.at(static_cast<std::size_t>(key)) = systems.at(static_cast<std::size_t>(key)) = pressed ? down : 0;
  SetKeyboardState(systems.data());
}

void set_key(int key, bool pressed) {
  const bool is_modifier = key >= VK_LSHIFT && key <= VK_RMENU;
  const int either_side = is_modifier ? VK_SHIFT + (key - VK_LSHIFT) / 2 : key;
  note_key(key, pressed);
  note_key(either_side, pressed);
  const bool is_extended = (key >= VK_PRIOR && key <= VK_DELETE) || key == VK_RCONTROL || key == VK_RMENU;
  const UINT flags = MapVirtualKeyW(static_cast<UINT>(key), MAPVK_VK_TO_VSC) | (is_extended ? KF_EXTENDED : 0U) |
                     (pressed ? 0U : KF_REPEAT | KF_UP);
  if (pressed || game_window() != nullptr)
    post(pressed ? WM_KEYDOWN : WM_KEYUP, static_cast<WPARAM>(either_side), MAKELPARAM(1, flags));
}

WPARAM held_buttons() {
  return (key_states[VK_LBUTTON] != 0 ? MK_LBUTTON : 0U) | (key_states[VK_RBUTTON] != 0 ? MK_RBUTTON : 0U) |
         (key_states[VK_MBUTTON] != 0 ? MK_MBUTTON : 0U);
}

void set_mouse_button(int button, bool pressed) {
  note_key(button, pressed);
  const UINT press = button == VK_LBUTTON ? WM_LBUTTONDOWN : button == VK_RBUTTON ? WM_RBUTTONDOWN : WM_MBUTTONDOWN;
  if (pressed || game_window() != nullptr)
    post(pressed ? press : press + 1, held_buttons(), MAKELPARAM(mouse.x, mouse.y));
}

std::vector<Control> list_keys() {
  constexpr std::pair<const char*, int> named[]{{"enter", VK_RETURN},
                                                {"return", VK_RETURN},
                                                {"esc", VK_ESCAPE},
                                                {"escape", VK_ESCAPE},
                                                {"space", VK_SPACE},
                                                {"tab", VK_TAB},
                                                {"backspace", VK_BACK},
                                                {"delete", VK_DELETE},
                                                {"insert", VK_INSERT},
                                                {"home", VK_HOME},
                                                {"end", VK_END},
                                                {"pageup", VK_PRIOR},
                                                {"pagedown", VK_NEXT},
                                                {"up", VK_UP},
                                                {"down", VK_DOWN},
                                                {"left", VK_LEFT},
                                                {"right", VK_RIGHT},
                                                {"left_shift", VK_LSHIFT},
                                                {"right_shift", VK_RSHIFT},
                                                {"left_ctrl", VK_LCONTROL},
                                                {"right_ctrl", VK_RCONTROL},
                                                {"left_alt", VK_LMENU},
                                                {"right_alt", VK_RMENU},
                                                {"-", VK_OEM_MINUS},
                                                {"=", VK_OEM_PLUS},
                                                {",", VK_OEM_COMMA},
                                                {".", VK_OEM_PERIOD},
                                                {";", VK_OEM_1},
                                                {"/", VK_OEM_2},
                                                {"`", VK_OEM_3},
                                                {"[", VK_OEM_4},
                                                {"\\", VK_OEM_5},
                                                {"]", VK_OEM_6},
                                                {"'", VK_OEM_7}};
  std::vector<Control> all{{"mouse_left", Kind::mouse, VK_LBUTTON},
                           {"mouse_middle", Kind::mouse, VK_MBUTTON},
                           {"mouse_right", Kind::mouse, VK_RBUTTON}};
  for (const auto& [name, key] : named) all.push_back({name, Kind::key, key});
  for (int i = 0; i < 26; ++i) all.push_back({std::string(1, static_cast<char>('a' + i)), Kind::key, 'A' + i});
  for (int i = 0; i < 10; ++i) all.push_back({std::to_string(i), Kind::key, '0' + i});
  for (int i = 0; i < 10; ++i) all.push_back({fmt::format("keypad_{}", i), Kind::key, VK_NUMPAD0 + i});
  for (int i = 0; i < 12; ++i) all.push_back({fmt::format("f{}", i + 1), Kind::key, VK_F1 + i});
  return all;
}

BOOL CALLBACK take_if_shown(HWND window, LPARAM result) {
  if (IsWindowVisible(window) == 0) return TRUE;
  *reinterpret_cast<HWND*>(result) = window;
  return FALSE;
}

}  // namespace

HWND game_window() {
  HWND window = GetFocus();
  if (window == nullptr) EnumThreadWindows(GetCurrentThreadId(), take_if_shown, reinterpret_cast<LPARAM>(&window));
  return window;
}

Hooks keyboard_hooks() {
  return {hook<get_key<0>>("GetAsyncKeyState"),
          hook<get_key<1>>("GetKeyState"),
          hook<get_cursor>("GetCursorPos"),
          hook<get_focus<0>>("GetForegroundWindow"),
          hook<get_focus<1>>("GetActiveWindow"),
          hook<get_focus<2>>("GetFocus"),
          hook<get_message<0>>("GetMessageA"),
          hook<get_message<1>>("GetMessageW"),
          hook<wait_message>("WaitMessage"),
          hook<wait_for_input>("MsgWaitForMultipleObjects"),
          hook<wait_for_input_with>("MsgWaitForMultipleObjectsEx")};
}

const std::vector<Control>& keys() {
  static const auto* all = new std::vector<Control>(list_keys());
  return *all;
}

void move_control(const Control& control, double value) {
  if (control.kind == Kind::key) return set_key(control.number, value != 0);
  if (control.kind == Kind::mouse) return set_mouse_button(control.number, value != 0);
  move_pad_control(control, value);
}

void type_character(const std::string& character) {
  for (const wchar_t unit : os::wide(character)) post(WM_CHAR, unit, 1);
}

Point window_size() {
  RECT area{};
  GetClientRect(game_window(), &area);
  return {area.right, area.bottom};
}

Point pointer() { return {mouse.x, mouse.y}; }

void move_mouse(Point by) {
  const Point size = window_size();
  mouse = {std::clamp<LONG>(mouse.x + by.x, 0, std::max(size.x - 1, 0)),
           std::clamp<LONG>(mouse.y + by.y, 0, std::max(size.y - 1, 0))};
  post(WM_MOUSEMOVE, held_buttons(), MAKELPARAM(mouse.x, mouse.y));
}

void turn_wheel(Point notches) {
  POINT place = mouse;
  ClientToScreen(game_window(), &place);
  post(notches.y != 0 ? WM_MOUSEWHEEL : WM_MOUSEHWHEEL,
       MAKEWPARAM(held_buttons(), (notches.x + notches.y) * WHEEL_DELTA), MAKELPARAM(place.x, place.y));
}

void expose_window() {
  if (HWND window = game_window()) InvalidateRect(window, nullptr, FALSE);
}

void ask_to_quit() { os::close_windows_of(GetCurrentProcessId()); }

// The messages are in the game's queue already.
void deliver_input() {}

}  // namespace modproof::host::hooks
