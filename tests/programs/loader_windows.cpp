// Stands in for a mod loader that is the game's version.dll. The game prints what this function answers.
// With a mod beside it, it loads that while a thread of its own reads the registry. Loader and mod then save.
#include "saving_windows.hpp"

namespace {

DWORD WINAPI ask_meanwhile(void* has_begun) {
  HANDLE is_loading = CreateEventW(nullptr, TRUE, FALSE, mod_is_loading);
  SetEvent(has_begun);
  WaitForSingleObject(is_loading, INFINITE);
  ask_registry_of_machine();
  return 0;
}

}  // namespace

extern "C" DWORD size_of_version(const wchar_t* file, DWORD* /*unused*/) {
  // Wine asks too, before the host is there.
  const bool is_game_asking = lstrcmpW(file, L"kernel32.dll") == 0;
  if (!is_game_asking || SearchPathW(nullptr, L"loaded_mod.dll", nullptr, 0, nullptr, nullptr) == 0) return 0;
  HANDLE has_begun = CreateEventW(nullptr, TRUE, FALSE, nullptr);
  HANDLE thread = CreateThread(nullptr, 0, ask_meanwhile, has_begun, 0, nullptr);
  WaitForSingleObject(has_begun, INFINITE);
  LoadLibraryW(L"loaded_mod.dll");
  WaitForSingleObject(thread, INFINITE);
  save_in_every_way("loader");
  return 0;
}
asm(".section .drectve\n.ascii \" -export:GetFileVersionInfoSizeW=size_of_version\"\n.text");
