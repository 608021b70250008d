// A pad and a keyboard that the game cannot tell from real ones.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace modproof::host::hooks {

struct Control {
  enum class Kind : std::uint8_t { button, stick, trigger, key, mouse };
  std::string name;
  Kind kind;
  int number;
};

// Call on the game's thread, once it has a window.
void plug_in_pad();
// For a game that binds its pads as it starts: it is plugged in as soon as that reads events.
void plug_in_pad_early();
bool has_pad();

const std::vector<Control>& pad_controls();
const std::vector<Control>& keys();  // and the mouse's buttons

// 0 lets go. A stick takes -1 to 1, and a trigger 0 to 1.
void move_control(const Control& control, double value);

// One character, in UTF-8.
void type_character(const std::string& character);
void move_mouse(int x, int y);

// Tells the game that its window needs drawing.
void expose_window();

// As a player does: closes the window, or stops a game without one as its service would be.
void ask_to_quit();

// Call last thing before each frame.
void deliver_input();

}  // namespace modproof::host::hooks
