#include <link.h>

#include <atomic>
#include <filesystem>
#include <string_view>
#include <vector>

#include "host/hooks/sdl/sdl_linux.hpp"

namespace modproof::host::hooks {
namespace {

using LookUp = void*(void*, const char*);

LookUp* real_dlsym() {
  static constinit std::atomic<void*> found = nullptr;
  if (found == nullptr) found = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
  return reinterpret_cast<LookUp*>(found.load());
}

const void* module_of(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 ? info.dli_fbase : nullptr;
}

const void* own_module() { return module_of(reinterpret_cast<void*>(module_of)); }

// A library that the game opened by itself reaches our hooks, but what it links is not on the global list.
void* function_of_private_library(const char* name) {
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
    const bool is_of_sdl_1 =
        std::string_view(name).starts_with("SDL_") && real_dlsym()(library, "SDL_SetVideoMode") != nullptr;
    void* found = is_of_sdl_1 ? nullptr : real_dlsym()(library, name);
    dlclose(library);
    if (found != nullptr && module_of(found) != own_module()) return found;
  }
  return nullptr;
}

// A mod loader asks for a function in order to rewrite its code, which must be the game's and not our hook.
bool is_preloaded(const void* code) {
  const char* list = std::getenv("LD_PRELOAD");
  Dl_info info{};
  return list != nullptr && dladdr(code, &info) != 0 && info.dli_fbase != own_module() &&
         (":" + std::string(list) + ":")
                 .find(":" + std::filesystem::path(info.dli_fname).filename().string() + ":") != std::string::npos;
}

// .NET, LWJGL and Unity ask a library itself for its functions, which the loader's order has no say in. SDL asks
// for those of OpenGL, and is hooked itself; and sdl2-compat for SDL 3's, which are not the game's.
void* look_up_in_library(void* library, const char* name) {
  void* const found = real_dlsym()(library, name);
  const std::string_view wanted = name;
  if (found != nullptr && wanted == "eglCreatePbufferSurface" && library_function("SDL_Init") != nullptr)
    return roomy_buffers(found);
  const bool is_of_gl = wanted.starts_with("glX") || wanted.starts_with("egl");
  if (found == nullptr || !(is_of_gl || wanted.starts_with("SDL_") || wanted.starts_with("lua"))) return found;
  if (is_preloaded(__builtin_return_address(0))) return found;
  void* own = real_dlsym()(RTLD_DEFAULT, name);
  // sdl12-compat comes before the host. Opening the host without need could start it within another's constructor.
  if (own != nullptr && is_preloaded(own)) own = function_beside(reinterpret_cast<void*>(module_of), name);
  const bool is_hooked = own != nullptr && module_of(own) == own_module() &&
                         found == (wanted.starts_with("SDL_") ? sdl_function(name) : library_function(name)) &&
                         !(is_of_gl && library_function("SDL_Init") != nullptr);
  dlerror();
  return is_hooked ? own : found;
}

}  // namespace

void hook_new_libraries() {}

void keep_loaded(const void* function) {
  if (Dl_info info{}; function != nullptr && dladdr(function, &info) != 0)
    dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

void* library_function(const char* name) {
  // Python is usually part of the program, which comes before the host.
  void* found = real_dlsym()(std::string_view(name).starts_with("Py") ? RTLD_DEFAULT : RTLD_NEXT, name);
  if (found == nullptr) found = function_of_private_library(name);
  // The C library stays anyway, and some of its hooks run inside the loader.
  const std::string_view wanted = name;
  if (wanted.starts_with("gl") || wanted.starts_with("egl") || wanted.starts_with("SDL_") ||
      wanted.starts_with("lua"))
    keep_loaded(found);
  return found;
}

void* function_beside(const void* other, const char* name) {
  Dl_info info{};
  void* library =
      other != nullptr && dladdr(other, &info) != 0 ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (library == nullptr) return nullptr;
  void* found = real_dlsym()(library, name);
  dlclose(library);
  return found;
}

extern "C" [[gnu::used]] LookUp* modproof_dlsym_for(const void* library) {
  return library == RTLD_NEXT || library == RTLD_DEFAULT ? real_dlsym() : look_up_in_library;
}

// The real one tells by its return address who asks, so this jumps to it, and leaves no frame of its own.
asm(R"(
  .text
  .globl dlsym
  .type dlsym, @function
dlsym:
  push %rdi
  push %rsi
  push %rsi
  call modproof_dlsym_for
  pop %rsi
  pop %rsi
  pop %rdi
  jmp *%rax
)");

}  // namespace modproof::host::hooks
