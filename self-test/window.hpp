// What the game needs of its system. A function throws if that fails.
#pragma once

void open_window();
// Handles the window's events, and says whether the space bar has gone down.
bool was_space_pressed();
void show_blue();

// Starts a copy that tries to outlive this one, and stops for good.
[[noreturn]] void hang_with_child();
