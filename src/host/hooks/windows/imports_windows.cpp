#include "host/hooks/windows/imports_windows.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <utility>

#include "host/hooks/libraries.hpp"
#include "os/code/import_table_windows.hpp"
// After windows.h.
#include <psapi.h>

namespace modproof::host::hooks {
namespace {

std::vector<HMODULE> loaded_modules() {
  std::vector<HMODULE> modules(2048);
  DWORD bytes = 0;
  K32EnumProcessModules(GetCurrentProcess(), modules.data(), static_cast<DWORD>(modules.size() * sizeof(HMODULE)),
                        &bytes);
  modules.resize(std::min(modules.size(), bytes / sizeof(HMODULE)));
  return modules;
}

HMODULE own_module() { return os::module_of(reinterpret_cast<void*>(own_module)); }

bool is_systems(const std::wstring& file) {
  std::array<wchar_t, MAX_PATH> windows{};
  const UINT length = GetWindowsDirectoryW(windows.data(), MAX_PATH);
  return _wcsnicmp(file.c_str(), windows.data(), length) == 0 && file[length] == L'\\';
}

// A graphics library or a mod loader in the game's folder must keep the real clock, and reach what it wraps.
bool stands_in_for_systems(const std::wstring& file) {
  const std::wstring name = fs::path(file).filename();
  return std::ranges::any_of(std::array{L"d3d11.dll", L"dxgi.dll", L"opengl32.dll", L"version.dll"},
                             [&](const wchar_t* other) { return _wcsicmp(name.c_str(), other) == 0; });
}

bool is_c_library(const std::wstring& file) {
  const std::wstring name = fs::path(file).filename();
  return std::ranges::any_of(std::array{L"msvcr", L"msvcp", L"ucrtbase"}, [&](const wchar_t* start) {
    return _wcsnicmp(name.c_str(), start, std::wcslen(start)) == 0;
  });
}

// `name` is a number below 65536 for an import by ordinal.
void* substitute(const Hooks& hooks, HMODULE library, const char* name, void* function) {
  for (const Hook& hook : hooks) {
    const bool is_it = IS_INTRESOURCE(name)
                           ? reinterpret_cast<void*>(os::function_in<void()>(library, hook.name)) == function
                           : std::strcmp(name, hook.name) == 0;
    if (!is_it || function == nullptr || function == hook.replacement) continue;
    if (*hook.original == nullptr) *hook.original = function;
    return hook.replacement;
  }
  return function;
}

void patch_imports(HMODULE module, const Hooks& hooks) {
  os::replace_imports(module, [&](HMODULE library, const char* name, void* function) {
    return substitute(hooks, library, name, function);
  });
}

template <const Hooks& Given()>
FARPROC WINAPI get_proc_address(HMODULE library, const char* name) {
  auto* function = reinterpret_cast<void*>(GetProcAddress(library, name));
  if (function == nullptr && !IS_INTRESOURCE(name)) return reinterpret_cast<FARPROC>(fill_gap_in_wine(name));
  return reinterpret_cast<FARPROC>(substitute(Given(), library, name, function));
}

template <class... Arguments>
HMODULE WINAPI load_library(Arguments... arguments) {
  HMODULE library = real<load_library<Arguments...>>(arguments...);
  if (library != nullptr) hook_new_libraries();
  return library;
}

// These keep a library from the player's folders and keys.
const Hooks& guards() {
  static const Hooks* all = [] {
    auto* list = new Hooks{hook<get_proc_address<guards>>("GetProcAddress")};
    for (const auto some : {home_hooks, registry_hooks}) std::ranges::copy(some(), std::back_inserter(*list));
    return list;
  }();
  return *all;
}

const Hooks& all_hooks() {
  static const Hooks* all = [] {
    auto* list = new Hooks{hook<get_proc_address<all_hooks>>("GetProcAddress"),
                           hook<load_library<const char*>>("LoadLibraryA"),
                           hook<load_library<const wchar_t*>>("LoadLibraryW"),
                           hook<load_library<const char*, HANDLE, DWORD>>("LoadLibraryExA"),
                           hook<load_library<const wchar_t*, HANDLE, DWORD>>("LoadLibraryExW")};
    // All but their GetProcAddress.
    list->insert(list->end(), guards().begin() + 1, guards().end());
    for (const auto some : {clock_hooks, direct3d_hooks, foreign_host_hooks, keyboard_hooks, lua_hooks,
                            opengl_hooks, pad_hooks, process_hooks}) {
      std::ranges::copy(some(), std::back_inserter(*list));
    }
    return list;
  }();
  return *all;
}

// LDR_DLL_NOTIFICATION_DATA, which no header declares.
struct LoaderNews {
  ULONG flags;
  const void* path;
  const void* name;
  HMODULE library;
};

// The loader calls this before the library's own code runs, whoever loads it. Nothing may be looked up by name
// here, so an import by ordinal stays. Before Windows 8, the imports are not yet bound.
void CALLBACK guard_library(ULONG reason, const LoaderNews* news, void* /*context*/) {
  constexpr ULONG is_loaded = 1;
  if (reason != is_loaded || is_systems(os::file_of(news->library))) return;
  os::replace_imports(news->library, [](HMODULE library, const char* name, void* function) {
    const HMODULE owner = os::module_of(function);
    const bool stays = IS_INTRESOURCE(name) || owner == nullptr || owner == own_module();
    return stays ? function : substitute(guards(), library, name, function);
  });
}

void guard_libraries_as_they_load() {
  guards();
  void* registration = nullptr;
  os::function_in<LONG WINAPI(ULONG, decltype(&guard_library), void*, void**)>(
      GetModuleHandleW(L"ntdll.dll"), "LdrRegisterDllNotification")(0, guard_library, nullptr, &registration);
}

}  // namespace

// Windows never unloads opengl32.dll under a game.
void keep_loaded(const void* /*function*/) {}

// It keeps no list of what is done, and takes no lock: a library may come back at the same address, and this may
// be called while the loader holds its own.
void hook_new_libraries() {
  if (static bool is_first = true; std::exchange(is_first, false)) guard_libraries_as_they_load();
  for (HMODULE module : loaded_modules()) {
    const std::wstring file = os::file_of(module);
    HMODULE held = nullptr;
    if (module == own_module() ||
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, reinterpret_cast<wchar_t*>(module), &held) == 0)
      continue;
    if (is_c_library(file)) {
      patch_imports(module, clock_hooks());
    } else if (!is_systems(file) || module == GetModuleHandleW(nullptr)) {
      patch_imports(module, stands_in_for_systems(file) ? guards() : all_hooks());
    }
    FreeLibrary(held);
  }
}

void* library_function(const char* name) {
  for (HMODULE module : loaded_modules()) {
    if (auto* found = os::function_in<void()>(module, name)) return reinterpret_cast<void*>(found);
  }
  return nullptr;
}

}  // namespace modproof::host::hooks
