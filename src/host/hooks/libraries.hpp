#pragma once

namespace modproof::host::hooks {

// A function of a library that the game has loaded, and never the host's hook for it. Null if there is none.
void* library_function(const char* name);

}  // namespace modproof::host::hooks
