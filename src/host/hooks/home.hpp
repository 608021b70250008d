#pragma once

namespace modproof::host::hooks {

// From now on, a game that asks the user database for the home folder is told HOME, which is the sandbox's.
void redirect_home();

}  // namespace modproof::host::hooks
