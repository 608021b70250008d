#include <dlfcn.h>

#include "os/code/library.hpp"

namespace modproof::os {

Library::Library(const fs::path& file) : handle_(dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ != nullptr) return;
  const std::string reason = dlerror();
  const std::string prefix = file.string() + ": ";
  throw Error(reason.starts_with(prefix) ? reason.substr(prefix.size()) : reason);
}

Library::~Library() { dlclose(handle_); }

void* Library::symbol(const std::string& name) const { return dlsym(handle_, name.c_str()); }

bool Library::can_load(const std::string& name) { return dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr; }

void* allocate_on_process_heap(std::size_t bytes) { return std::malloc(bytes); }

}  // namespace modproof::os
