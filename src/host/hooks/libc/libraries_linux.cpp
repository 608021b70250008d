#include <dlfcn.h>
#include <link.h>

#include <vector>

#include "host/hooks/libraries.hpp"

namespace modproof::host::hooks {
namespace {

const void* module_of(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

}  // namespace

void hook_new_libraries() {}

void* library_function(const char* name) {
  if (void* next = dlsym(RTLD_NEXT, name)) return next;
  // A library that the game opened by itself reaches our hooks, but what it links is not on the global list.
  std::vector<const char*> files;
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* list) {
        if (*module->dlpi_name != '\0') static_cast<std::vector<const char*>*>(list)->push_back(module->dlpi_name);
        return 0;
      },
      &files);
  for (const char* file : files) {
    void* library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    void* found = dlsym(library, name);
    dlclose(library);
    if (found != nullptr && module_of(found) != module_of(reinterpret_cast<void*>(module_of))) return found;
  }
  return nullptr;
}

}  // namespace modproof::host::hooks
