// The keyboard and the mouse of each window system.
#pragma once

#include "host/hooks/input.hpp"

namespace modproof::host::hooks {

std::vector<Control> list_sdl_keys();
void set_sdl_key(int scancode, bool pressed);
void set_sdl_mouse_button(int button, bool pressed);
void type_by_sdl(const std::string& character);
Point sdl_window_size();
Point sdl_pointer();
void move_sdl_mouse(Point by);
void turn_sdl_wheel(Point notches);
void close_sdl_window();

// Whether the game has opened an X11 window by itself, without SDL.
bool has_x11_window();
std::vector<Control> list_x11_keys();
void set_x11_key(int keysym, bool pressed);
void set_x11_mouse_button(int button, bool pressed);
void type_by_x11(const std::string& character);
Point x11_window_size();
Point x11_pointer();
void move_x11_mouse(Point by);
void turn_x11_wheel(Point notches);
void close_x11_window();
void deliver_x11_events();

void move_pad_control(const Control& control, double value);

}  // namespace modproof::host::hooks
