// Stands in for a mod loader that hooks an import of the game's, and passes each call on through its own.
// It prints where each of some folders is.
#include "os/code/import_table_windows.hpp"
// After windows.h.
#include <shlobj.h>

#include <cstdio>

namespace {

int calls = 0;

HRESULT WINAPI count_call(const KNOWNFOLDERID& id, DWORD flags, HANDLE user, wchar_t** path) {
  ++calls;
  return SHGetKnownFolderPath(id, flags, user, path);
}

void print_place(const char* name, const wchar_t* path) {
  std::printf("%s is %s\n", name, std::wcsstr(path, L"\\Temp\\") != nullptr ? "redirected" : "real");
}

void print_place(const char* name, const KNOWNFOLDERID& id) {
  wchar_t* path = nullptr;
  SHGetKnownFolderPath(id, KF_FLAG_DONT_VERIFY, nullptr, &path);
  print_place(name, path);
}

}  // namespace

extern "C" DWORD size_of_version(const wchar_t* file, DWORD* /*unused*/) {
  if (lstrcmpW(file, L"kernel32.dll") != 0) return 0;
  print_place("profile", FOLDERID_Profile);
  print_place("roaming", FOLDERID_RoamingAppData);
  print_place("local", FOLDERID_LocalAppData);
  print_place("low", FOLDERID_LocalAppDataLow);
  print_place("documents", FOLDERID_Documents);
  print_place("everyone's", FOLDERID_ProgramData);
  for (const char* name : {"USERPROFILE", "APPDATA", "LOCALAPPDATA"})
    print_place(name, _wgetenv(std::filesystem::path(name).c_str()));
  std::printf("calls that reached the loader: %d\n", calls);
  return 0;
}
asm(".section .drectve\n.ascii \" -export:GetFileVersionInfoSizeW=size_of_version\"\n.text");

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" BOOL WINAPI DllMain(HINSTANCE /*self*/, DWORD reason, void* /*reserved*/) {
  if (reason != DLL_PROCESS_ATTACH) return TRUE;
  modproof::os::replace_imports(GetModuleHandleW(nullptr), [](HMODULE, const char* name, void* function) {
    const bool is_hooked = !IS_INTRESOURCE(name) && std::string_view(name) == "SHGetKnownFolderPath";
    return is_hooked ? reinterpret_cast<void*>(count_call) : function;
  });
  return TRUE;
}
