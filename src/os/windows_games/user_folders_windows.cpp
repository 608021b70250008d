#include "os/windows_games/user_folders_windows.hpp"

#include <algorithm>

#include "os/files/files.hpp"
#include "os/process/process.hpp"
#include "os/windows_games/user_folders.hpp"

namespace modproof::os {

UserFolders user_folders_of_game(const fs::path& home, const std::vector<fs::path>& real_places) {
  UserFolders games;
  // A folder comes before the one that it lies in.
  std::map<fs::path, UserFolders, std::greater<>> users;
  for (const ShellFolder& folder : shell_folders) {
    games[folder.below_home] = windows_path(home) + folder.below_home;
    wchar_t* path = nullptr;
    if (!real_places.empty() && SHGetKnownFolderPath(*folder.id, KF_FLAG_DONT_VERIFY, nullptr, &path) == S_OK)
      users[normal_path(path)][folder.below_home] = narrow(path);
    CoTaskMemFree(path);
  }
  for (const fs::path& place : real_places) {
    const auto around = std::ranges::find_if(users, [&](const auto& own) { return is_within(place, own.first); });
    if (around == users.end()) continue;
    for (const auto& [below_home, path] : around->second) games[below_home] = path;
  }
  return games;
}

}  // namespace modproof::os
