#pragma once

#include "os/windows_games/user_folders.hpp"

namespace modproof::host::hooks {

// From now on, a game that asks the user database for the home folder is told HOME, which is the sandbox's.
// The shell of Windows answers with `folders`, and for any other with its usual place in that home.
void redirect_home(const os::UserFolders& folders);

}  // namespace modproof::host::hooks
