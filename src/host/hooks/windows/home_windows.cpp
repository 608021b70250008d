// A game asks the shell for the user's folders, and the shell does not go by the environment.

#include "host/hooks/home.hpp"
#include "host/hooks/windows/imports_windows.hpp"
#include "os/system.hpp"
#include "os/windows_games/user_folders_windows.hpp"

namespace modproof::host::hooks {
namespace {

const os::UserFolders* games_folders = nullptr;

// Empty if it is not redirected.
template <class Matches>
std::wstring redirected(const Matches& matches) {
  for (const os::ShellFolder& folder : os::shell_folders) {
    if (games_folders != nullptr && matches(folder)) return os::wide(games_folders->at(folder.below_home));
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
      redirected([&](const os::ShellFolder& folder) { return folder.number == (number & ~CSIDL_FLAG_MASK); });
  if (!path.empty()) copy_path(path, to);
  return !path.empty();
}

template <class Letter>
HRESULT WINAPI get_folder(HWND owner, int number, HANDLE user, DWORD flags, Letter* path) {
  return answer(number, path) ? S_OK : pass_on<get_folder<Letter>>(owner, number, user, flags, path);
}

template <class Letter>
BOOL WINAPI get_special_folder(HWND owner, Letter* path, int number, BOOL creates) {
  return answer(number, path) ? TRUE : pass_on<get_special_folder<Letter>>(owner, path, number, creates);
}

HRESULT WINAPI get_known_folder(const KNOWNFOLDERID& id, DWORD flags, HANDLE user, wchar_t** result) {
  const std::wstring path = redirected([&](const os::ShellFolder& folder) { return *folder.id == id; });
  if (path.empty()) return pass_on<get_known_folder>(id, flags, user, result);
  *result = static_cast<wchar_t*>(CoTaskMemAlloc((path.size() + 1) * sizeof(wchar_t)));
  lstrcpyW(*result, path.c_str());
  return S_OK;
}

}  // namespace

void redirect_home(const os::UserFolders& folders) {
  const std::optional<std::string> home = os::variable("USERPROFILE");
  if (!home) return;
  auto* all = new os::UserFolders(folders);
  for (const os::ShellFolder& folder : os::shell_folders)
    all->try_emplace(folder.below_home, *home + folder.below_home);
  games_folders = all;
}

Hooks home_hooks() {
  constexpr const wchar_t* shell = L"shell32.dll";
  return {guard<get_known_folder>(shell, "SHGetKnownFolderPath"),
          guard<get_folder<char>>(shell, "SHGetFolderPathA"), guard<get_folder<wchar_t>>(shell, "SHGetFolderPathW"),
          guard<get_special_folder<char>>(shell, "SHGetSpecialFolderPathA"),
          guard<get_special_folder<wchar_t>>(shell, "SHGetSpecialFolderPathW")};
}

}  // namespace modproof::host::hooks
