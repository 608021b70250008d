#pragma once

#include "os/windows_games/windows_start.hpp"

namespace modproof::os {

// From now on, each process that this one starts stays in its job, and gets the follower. One that would ask Steam
// to start the game anew is refused, unless the start has a launcher.
void follow_children(const WindowsStart& start);

}  // namespace modproof::os
