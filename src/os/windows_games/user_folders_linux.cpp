#include "os/windows_games/user_folders.hpp"

namespace modproof::os {

UserFolders user_folders_of_game(const std::filesystem::path& /*home*/,
                                 const std::vector<std::filesystem::path>& /*real_places*/) {
  return {};
}

}  // namespace modproof::os
