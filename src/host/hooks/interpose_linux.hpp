#pragma once

#include <dlfcn.h>

#include "host/hooks/libraries.hpp"

// Marks a function that stands in for a library's. It must also be listed in exports_linux.map.
#define MODPROOF_HOOK extern "C" __attribute__((visibility("default")))

// Hooks run before the C library has set up lazy thread-local storage, and inside signal handlers.
#define MODPROOF_PER_THREAD [[gnu::tls_model("initial-exec")]] thread_local

namespace modproof::host::hooks {

// The library's own function of this name.
template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(library_function(name));
}

}  // namespace modproof::host::hooks
