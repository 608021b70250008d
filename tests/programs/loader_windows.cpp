// Stands in for a mod loader that is the game's version.dll. The game prints what this function answers.
// With a mod beside it, it loads that, and both save.
#include "saving_windows.hpp"

extern "C" DWORD size_of_version(const wchar_t* file, DWORD* /*unused*/) {
  // Wine asks too, before the host is there.
  const bool is_game_asking = lstrcmpW(file, L"kernel32.dll") == 0;
  if (is_game_asking && LoadLibraryW(L"loaded_mod.dll") != nullptr) save_in_every_way("loader");
  return 0;
}
asm(".section .drectve\n.ascii \" -export:GetFileVersionInfoSizeW=size_of_version\"\n.text");
