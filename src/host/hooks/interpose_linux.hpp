#pragma once

#include <dlfcn.h>

#include <atomic>

#include "host/hooks/libraries.hpp"
#include "host/hooks/per_thread.hpp"

// Marks a function that stands in for a library's. It must also be listed in exports_linux.map.
#define MODPROOF_HOOK extern "C" __attribute__((visibility("default")))

// Keeps the function that a look-up answers. A plain static would hold its guard meanwhile, and wait for the
// loader's lock, which a thread may have that is loading a library whose constructor calls the same hook.
#define MODPROOF_ONCE(...)                                               \
  ([] {                                                                  \
    static constinit std::atomic<decltype(__VA_ARGS__)> found = nullptr; \
    auto* function = found.load(std::memory_order_relaxed);              \
    if (function == nullptr) found = function = __VA_ARGS__;             \
    return function;                                                     \
  }())

// In a hook: the library's own function of that name.
#define MODPROOF_REAL(name) MODPROOF_ONCE(::modproof::host::hooks::original<decltype(name)>(#name))

namespace modproof::host::hooks {

// One of the same library as `other`; null if that has none.
void* function_beside(const void* other, const char* name);

// The library's own function of this name.
template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(library_function(name));
}

}  // namespace modproof::host::hooks
