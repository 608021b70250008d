#include "host/hooks/input_linux.hpp"

#include <csignal>

#include "host/hooks/viewing.hpp"

namespace modproof::host::hooks {
namespace {

using Kind = Control::Kind;

// SDL may open its own window through our hooks of X11.
bool uses_x11() { return has_x11_window() && sdl_window() == nullptr; }

}  // namespace

const std::vector<Control>& keys() {
  static const auto* all = [] {
    auto* list = new std::vector<Control>(uses_x11() ? list_x11_keys() : list_sdl_keys());
    list->insert(
        list->end(),
        {{"mouse_left", Kind::mouse, 1}, {"mouse_middle", Kind::mouse, 2}, {"mouse_right", Kind::mouse, 3}});
    return list;
  }();
  return *all;
}

void move_control(const Control& control, double value) {
  if (control.kind == Kind::key) {
    (uses_x11() ? set_x11_key : set_sdl_key)(control.number, value != 0);
  } else if (control.kind == Kind::mouse) {
    (uses_x11() ? set_x11_mouse_button : set_sdl_mouse_button)(control.number, value != 0);
  } else {
    move_pad_control(control, value);
  }
}

void type_character(const std::string& character) { (uses_x11() ? type_by_x11 : type_by_sdl)(character); }

void move_mouse(int x, int y) { (uses_x11() ? move_x11_mouse : move_sdl_mouse)(x, y); }

void ask_to_quit() {
  if (uses_x11()) return close_x11_window();
  if (sdl_window() != nullptr) return close_sdl_window();
  std::raise(SIGTERM);
}

void deliver_input() {
  if (uses_x11()) deliver_x11_events();
}

}  // namespace modproof::host::hooks
