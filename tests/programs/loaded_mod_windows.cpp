// Stands in for a mod loader's mod, which saves while it is being loaded.
#include "saving_windows.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" BOOL WINAPI DllMain(HINSTANCE /*self*/, DWORD reason, void* /*reserved*/) {
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  SetEvent(CreateEventW(nullptr, TRUE, FALSE, mod_is_loading));
  Sleep(300);
  ask_registry_of_machine();
  save_in_every_way("mod");
  return TRUE;
}
