#pragma once

namespace modproof::host::hooks {

// A function of a library that the game has loaded, and never the host's hook for it. Null if there is none.
void* library_function(const char* name);

// Keeps the library of this function loaded, so that a pointer to it holds also once the game has closed that.
void keep_loaded(const void* function);

// Puts the hooks into the libraries that have been loaded since the last call. Linux's loader does that itself.
void hook_new_libraries();

}  // namespace modproof::host::hooks
