#pragma once

#include <string_view>

namespace modproof::host::hooks {

// From now on, a game that asks the user database for the home folder is told HOME, which is the sandbox's.
// On Windows, the player's folder in which the pack has its `saves` stays: the journal guards those.
void redirect_home(std::string_view saves);

}  // namespace modproof::host::hooks
