#pragma once

#include <dlfcn.h>

#include "host/hooks/libraries.hpp"
#include "host/hooks/per_thread.hpp"

// Marks a function that stands in for a library's. It must also be listed in exports_linux.map.
#define MODPROOF_HOOK extern "C" __attribute__((visibility("default")))

// In a hook: the library's own function of that name, which is looked up once.
#define MODPROOF_REAL(name)                                                             \
  ([] {                                                                                 \
    static auto* const real = ::modproof::host::hooks::original<decltype(name)>(#name); \
    return real;                                                                        \
  }())

namespace modproof::host::hooks {

// One of the same library as `other`; null if that has none.
void* function_beside(const void* other, const char* name);

// The library's own function of this name.
template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(library_function(name));
}

}  // namespace modproof::host::hooks
