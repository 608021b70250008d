// A game asks the shell for the user's folders, and the shell does not go by the environment.

#include <array>

#include "host/hooks/home.hpp"
#include "host/hooks/windows/imports_windows.hpp"
#include "os/system.hpp"
// After windows.h.
#include <shlobj.h>

namespace modproof::host::hooks {
namespace {

struct Folder {
  const KNOWNFOLDERID* id;
  int number;
  const wchar_t* below_home;
};

constexpr std::array<Folder, 12> folders{{{&FOLDERID_Profile, CSIDL_PROFILE, L""},
                                          {&FOLDERID_Documents, CSIDL_PERSONAL, L"\\Documents"},
                                          {&FOLDERID_RoamingAppData, CSIDL_APPDATA, L"\\AppData\\Roaming"},
                                          {&FOLDERID_LocalAppData, CSIDL_LOCAL_APPDATA, L"\\AppData\\Local"},
                                          {&FOLDERID_LocalAppDataLow, -1, L"\\AppData\\LocalLow"},
                                          {&FOLDERID_SavedGames, -1, L"\\Saved Games"},
                                          {&FOLDERID_Downloads, -1, L"\\Downloads"},
                                          {&FOLDERID_Desktop, CSIDL_DESKTOPDIRECTORY, L"\\Desktop"},
                                          {&FOLDERID_Desktop, CSIDL_DESKTOP, L"\\Desktop"},
                                          {&FOLDERID_Pictures, CSIDL_MYPICTURES, L"\\Pictures"},
                                          {&FOLDERID_Music, CSIDL_MYMUSIC, L"\\Music"},
                                          {&FOLDERID_Videos, CSIDL_MYVIDEO, L"\\Videos"}}};

const std::wstring* home = nullptr;
const KNOWNFOLDERID* real_folder = nullptr;

// Empty if it is not redirected.
template <class Matches>
std::wstring redirected(const Matches& matches) {
  for (const Folder& folder : folders) {
    if (home != nullptr && real_folder != folder.id && matches(folder)) return *home + folder.below_home;
  }
  return {};
}

void copy_path(const std::wstring& path, wchar_t* to) { lstrcpynW(to, path.c_str(), MAX_PATH); }

void copy_path(const std::wstring& path, char* to) {
  WideCharToMultiByte(CP_ACP, 0, path.c_str(), -1, to, MAX_PATH, nullptr, nullptr);
}

template <class Letter>
bool answer(int number, Letter* to) {
  const std::wstring path =
      redirected([&](const Folder& folder) { return folder.number == (number & ~CSIDL_FLAG_MASK); });
  if (!path.empty()) copy_path(path, to);
  return !path.empty();
}

template <class Letter>
HRESULT WINAPI get_folder(HWND owner, int number, HANDLE user, DWORD flags, Letter* path) {
  return answer(number, path) ? S_OK : real<get_folder<Letter>>(owner, number, user, flags, path);
}

template <class Letter>
BOOL WINAPI get_special_folder(HWND owner, Letter* path, int number, BOOL creates) {
  return answer(number, path) ? TRUE : real<get_special_folder<Letter>>(owner, path, number, creates);
}

HRESULT WINAPI get_known_folder(const KNOWNFOLDERID& id, DWORD flags, HANDLE user, wchar_t** result) {
  const std::wstring path = redirected([&](const Folder& folder) { return *folder.id == id; });
  if (path.empty()) return real<get_known_folder>(id, flags, user, result);
  *result = static_cast<wchar_t*>(CoTaskMemAlloc((path.size() + 1) * sizeof(wchar_t)));
  lstrcpyW(*result, path.c_str());
  return S_OK;
}

}  // namespace

void redirect_home(std::string_view saves) {
  if (saves.starts_with("{user_home}")) return;
  if (saves.starts_with("{user_data}")) real_folder = &FOLDERID_LocalAppData;
  if (saves.starts_with("{user_config}")) real_folder = &FOLDERID_RoamingAppData;
  if (saves.starts_with("{user_documents}")) real_folder = &FOLDERID_Documents;
  if (const auto folder = os::variable("USERPROFILE")) home = new std::wstring(os::wide(*folder));
}

Hooks home_hooks() {
  return {hook<get_known_folder>("SHGetKnownFolderPath"), hook<get_folder<char>>("SHGetFolderPathA"),
          hook<get_folder<wchar_t>>("SHGetFolderPathW"), hook<get_special_folder<char>>("SHGetSpecialFolderPathA"),
          hook<get_special_folder<wchar_t>>("SHGetSpecialFolderPathW")};
}

}  // namespace modproof::host::hooks
