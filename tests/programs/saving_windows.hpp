#pragma once

#include <windows.h>
// After windows.h.
#include <shlobj.h>

#include <cstdio>
#include <string>

constexpr const wchar_t* mod_is_loading = L"a mod is loading";

inline void ask_registry_of_machine() {
  RegGetValueA(HKEY_LOCAL_MACHINE, "Software", "none", RRF_RT_ANY, nullptr, nullptr, nullptr);
}

// In the user's folder, found by an import and by a function's name, and in the user's part of the registry.
inline void save_in_every_way(const std::string& name) {
  const auto looked_up = reinterpret_cast<decltype(&SHGetFolderPathA)>(
      GetProcAddress(GetModuleHandleA("shell32.dll"), "SHGetFolderPathA"));
  int saves = 0;
  for (const auto find : {&SHGetFolderPathA, looked_up}) {
    char folder[MAX_PATH]{};
    find(nullptr, CSIDL_APPDATA, nullptr, 0, folder);
    saves += CreateDirectoryA((folder + ("\\" + name) + std::to_string(saves)).c_str(), nullptr);
  }
  const std::string key = "Software\\Saved by " + name;
  if (RegSetKeyValueA(HKEY_CURRENT_USER, key.c_str(), "saved", REG_NONE, nullptr, 0) == ERROR_SUCCESS) ++saves;
  std::printf("the %s has saved %d times\n", name.c_str(), saves);
}
