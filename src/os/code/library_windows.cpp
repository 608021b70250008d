#include "os/code/library.hpp"
#include "os/handle_windows.hpp"

namespace modproof::os {

// Without the error mode, a library that is damaged or lacks another would put up a dialog.
Library::Library(const fs::path& file) {
  DWORD before = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &before);
  handle_ = LoadLibraryExW(fs::absolute(file).make_preferred().c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  const DWORD error = GetLastError();
  SetThreadErrorMode(before, nullptr);
  if (handle_ != nullptr) return;
  if (error == ERROR_MOD_NOT_FOUND)
    throw Error("a DLL that it needs is not in the game's folder: link it with -static");
  if (error == ERROR_BAD_EXE_FORMAT) throw Error("it is no DLL for 64-bit Windows");
  throw Error(std::system_category().message(static_cast<int>(error)));
}

Library::~Library() { FreeLibrary(static_cast<HMODULE>(handle_)); }

void* Library::symbol(const std::string& name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name.c_str()));
}

bool Library::can_load(const std::string& name) { return LoadLibraryW(wide(name).c_str()) != nullptr; }

void* allocate_on_process_heap(std::size_t bytes) { return HeapAlloc(GetProcessHeap(), 0, bytes); }

}  // namespace modproof::os
