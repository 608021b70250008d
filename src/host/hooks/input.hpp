// A pad, a keyboard and a mouse that the game cannot tell from real ones.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "protocol/point.hpp"

namespace modproof::host::hooks {

struct Control {
  enum class Kind : std::uint8_t { button, stick, trigger, key, mouse };
  std::string name;
  Kind kind;
  int number;
};

bool reads_pads();
// It is plugged in as soon as the game asks for pads, as one that was there before the game.
void want_pad();
// False if it was plugged in already.
bool plug_in_pad();

const std::vector<Control>& pad_controls();
const std::vector<Control>& keys();  // and the mouse's buttons

// 0 lets go. A stick takes -1 to 1, and a trigger 0 to 1.
void move_control(const Control& control, double value);

// One character, in UTF-8.
void type_character(const std::string& character);

Point window_size();
Point pointer();
// The pointer stays in the window. A game that has taken it over is told of all the motion.
void move_mouse(Point by);
// To the right, and away from the player.
void turn_wheel(Point notches);

// Tells the game that its window needs drawing.
void expose_window();

// As a player does: closes the window, or stops a game without one as its service would be.
void ask_to_quit();

// Call last thing before each frame.
void deliver_input();

}  // namespace modproof::host::hooks
