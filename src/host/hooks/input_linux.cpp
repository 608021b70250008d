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

Point window_size() { return uses_x11() ? x11_window_size() : sdl_window_size(); }

Point pointer() { return uses_x11() ? x11_pointer() : sdl_pointer(); }

void move_mouse(Point by) { (uses_x11() ? move_x11_mouse : move_sdl_mouse)(by); }

void turn_wheel(Point notches) { (uses_x11() ? turn_x11_wheel : turn_sdl_wheel)(notches); }

void ask_to_quit() {
  if (uses_x11()) return close_x11_window();
  if (sdl_window() != nullptr) return close_sdl_window();
  std::raise(SIGTERM);
}

void deliver_input() {
  if (uses_x11()) deliver_x11_events();
}

}  // namespace modproof::host::hooks
