// Events go straight into the game's own queue, so no other window ever sees them.

#include "host/hooks/input_linux.hpp"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "host/hooks/clock.hpp"
#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/viewing.hpp"
#include "os/error.hpp"

// Last, as their macros have everyday names.
#include <X11/Xlib.h>
#include <X11/keysym.h>

// Xlib is the game's to load.
#define MODPROOF_XLIB(name) original<decltype(::name)>(#name)

namespace modproof::host::hooks {
namespace {

struct GameWindow {
  Display* display;
  Window window;
  unsigned modifiers = 0;
  bool has_focus = false;
  std::vector<XEvent> pending;
};
GameWindow* game = nullptr;

void note_window(Display* display, Window window) {
  if (game == nullptr) game = new GameWindow;
  *game = {display, window};
}

// XKeyEvent and XButtonEvent are alike up to their last but one field.
XEvent input_event(int type) {
  XEvent event{};
  XKeyEvent& key = event.xkey;
  key = {.type = type, .display = game->display, .window = game->window, .same_screen = True};
  key.time = static_cast<Time>(virtual_nanoseconds() / 1'000'000 % 0x7fff'ffff);
  unsigned held = 0;
  MODPROOF_XLIB(XQueryPointer)(game->display, game->window, &key.root, &key.subwindow, &key.x_root, &key.y_root,
                               &key.x, &key.y, &held);
  key.state = game->modifiers;
  return event;
}

void set_modifier(unsigned mask, bool pressed) {
  game->modifiers = pressed ? game->modifiers | mask : game->modifiers & ~mask;
}

// Gives the character to the last key, which no keyboard has. Xlib learns of it by an event of the server's.
KeyCode lend_key(KeySym keysym, const std::string& character) {
  if (viewing().on_display) throw Error("type: your keyboard has no key for {}: run without --headed", character);
  int first = 0;
  int last = 0;
  MODPROOF_XLIB(XDisplayKeycodes)(game->display, &first, &last);
  std::array with_and_without_shift{keysym, keysym};
  MODPROOF_XLIB(XChangeKeyboardMapping)(game->display, last, 2, with_and_without_shift.data(), 1);
  MODPROOF_XLIB(XSync)(game->display, False);
  for (XEvent news{}; MODPROOF_XLIB(XCheckTypedEvent)(game->display, MappingNotify, &news) != 0;)
    MODPROOF_XLIB(XRefreshKeyboardMapping)(&news.xmapping);
  return static_cast<KeyCode>(last);
}

}  // namespace

bool has_x11_window() { return game != nullptr; }

// Named as SDL names them, so that a test reads the same for every game.
std::vector<Control> list_x11_keys() {
  const std::initializer_list<std::pair<const char*, int>> named{{"enter", XK_Return},
                                                                 {"return", XK_Return},
                                                                 {"esc", XK_Escape},
                                                                 {"escape", XK_Escape},
                                                                 {"space", XK_space},
                                                                 {"tab", XK_Tab},
                                                                 {"backspace", XK_BackSpace},
                                                                 {"delete", XK_Delete},
                                                                 {"insert", XK_Insert},
                                                                 {"home", XK_Home},
                                                                 {"end", XK_End},
                                                                 {"pageup", XK_Page_Up},
                                                                 {"pagedown", XK_Page_Down},
                                                                 {"up", XK_Up},
                                                                 {"down", XK_Down},
                                                                 {"left", XK_Left},
                                                                 {"right", XK_Right},
                                                                 {"left_shift", XK_Shift_L},
                                                                 {"right_shift", XK_Shift_R},
                                                                 {"left_ctrl", XK_Control_L},
                                                                 {"right_ctrl", XK_Control_R},
                                                                 {"left_alt", XK_Alt_L},
                                                                 {"right_alt", XK_Alt_R}};
  std::vector<Control> all;
  for (const auto& [name, keysym] : named) all.push_back({name, Control::Kind::key, keysym});
  for (const char letter : std::string_view("abcdefghijklmnopqrstuvwxyz0123456789-=[]\\;'`,./")) {
    all.push_back({std::string(1, letter), Control::Kind::key, letter});
  }
  for (int number = 1; number <= 12; ++number) {
    all.push_back({"f" + std::to_string(number), Control::Kind::key, XK_F1 + number - 1});
  }
  return all;
}

void set_x11_key(int keysym, bool pressed) {
  XEvent event = input_event(pressed ? KeyPress : KeyRelease);
  event.xkey.keycode = MODPROOF_XLIB(XKeysymToKeycode)(game->display, static_cast<KeySym>(keysym));
  game->pending.push_back(event);
  if (keysym == XK_Shift_L || keysym == XK_Shift_R) set_modifier(ShiftMask, pressed);
  if (keysym == XK_Control_L || keysym == XK_Control_R) set_modifier(ControlMask, pressed);
  if (keysym == XK_Alt_L || keysym == XK_Alt_R) set_modifier(Mod1Mask, pressed);
}

void set_x11_mouse_button(int button, bool pressed) {
  XEvent event = input_event(pressed ? ButtonPress : ButtonRelease);
  event.xbutton.button = static_cast<unsigned>(button);
  game->pending.push_back(event);
  set_modifier(static_cast<unsigned>(Button1Mask << (button - 1)), pressed);
}

void type_by_x11(const std::string& character) {
  // Beyond Latin-1, a character's keysym is its number with a mark.
  const char32_t number = utf8::peek_next(character.begin(), character.end());
  const KeySym keysym = number < 0x100 ? number : number | 0x100'0000;
  KeyCode code = number < 0x80 ? MODPROOF_XLIB(XKeysymToKeycode)(game->display, keysym) : 0;
  if (code == 0) code = lend_key(keysym, character);
  for (const int type : {KeyPress, KeyRelease}) {
    XEvent event = input_event(type);
    event.xkey.keycode = code;
    if (MODPROOF_XLIB(XLookupKeysym)(&event.xkey, 0) != keysym) event.xkey.state |= ShiftMask;
    game->pending.push_back(event);
  }
}

Point x11_window_size() {
  XWindowAttributes window{};
  MODPROOF_XLIB(XGetWindowAttributes)(game->display, game->window, &window);
  return {window.width, window.height};
}

Point x11_pointer() {
  const XKeyEvent now = input_event(MotionNotify).xkey;
  return {now.x, now.y};
}

// The server reports the motion itself, and has done so once it has answered.
void move_x11_mouse(Point by) {
  const Point from = x11_pointer();
  const Point size = x11_window_size();
  MODPROOF_XLIB(XWarpPointer)(game->display, None, game->window, 0, 0, 0, 0,
                              std::clamp(from.x + by.x, 0, size.x - 1), std::clamp(from.y + by.y, 0, size.y - 1));
  MODPROOF_XLIB(XSync)(game->display, False);
  // It knows nothing of the buttons that we hold.
  for (XEvent motion{}; MODPROOF_XLIB(XCheckTypedEvent)(game->display, MotionNotify, &motion) != 0;) {
    motion.xmotion.state |= game->modifiers;
    game->pending.push_back(motion);
  }
}

// A wheel is four buttons.
void turn_x11_wheel(Point notches) {
  for (const int type : {ButtonPress, ButtonRelease}) {
    XEvent event = input_event(type);
    event.xbutton.button = notches.y > 0 ? 4 : notches.y < 0 ? 5 : notches.x < 0 ? 6 : 7;
    game->pending.push_back(event);
  }
}

void close_x11_window() {
  const auto atom = [](const char* name) { return MODPROOF_XLIB(XInternAtom)(game->display, name, False); };
  XEvent event{};
  event.xclient = {.type = ClientMessage,
                   .display = game->display,
                   .window = game->window,
                   .message_type = atom("WM_PROTOCOLS"),
                   .format = 32};
  event.xclient.data.l[0] = static_cast<long>(atom("WM_DELETE_WINDOW"));
  game->pending.push_back(event);
}

void deliver_x11_events() {
  if (game == nullptr) return;
  // Without a window manager nobody gives the window the focus, and games ignore keys until it has it.
  if (!std::exchange(game->has_focus, true)) {
    XEvent focus{};
    focus.xfocus = {.type = FocusIn, .display = game->display, .window = game->window, .detail = NotifyNonlinear};
    game->pending.insert(game->pending.begin(), focus);
  }
  for (XEvent& event : std::views::reverse(game->pending)) MODPROOF_XLIB(XPutBackEvent)(game->display, &event);
  game->pending.clear();
}

}  // namespace modproof::host::hooks

using modproof::host::hooks::original;

// NOLINTBEGIN(readability-identifier-naming)
// A window manager would have made these. Irrlicht only looks them up, and could not be closed without them.
MODPROOF_HOOK Atom XInternAtom(Display* display, const char* name, Bool only_if_exists) {
  const bool is_wanted = std::string_view(name) == "WM_DELETE_WINDOW" || std::string_view(name) == "WM_PROTOCOLS";
  return MODPROOF_XLIB(XInternAtom)(display, name, is_wanted ? False : only_if_exists);
}

MODPROOF_HOOK int XMapRaised(Display* display, Window window) {
  modproof::host::hooks::note_window(display, window);
  return MODPROOF_XLIB(XMapRaised)(display, window);
}

MODPROOF_HOOK int XMapWindow(Display* display, Window window) {
  modproof::host::hooks::note_window(display, window);
  return MODPROOF_XLIB(XMapWindow)(display, window);
}
// NOLINTEND(readability-identifier-naming)
