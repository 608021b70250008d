#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace modproof::os {

// Where a Windows game finds each of the user's folders, by its usual place below the home, such as `\Documents`.
using UserFolders = std::map<std::string, std::string>;

// They are below `home`, but for the innermost of the user's own around each of the `real_places`.
// Empty on Linux, where the game's prefix has a user of its own.
UserFolders user_folders_of_game(const std::filesystem::path& home,
                                 const std::vector<std::filesystem::path>& real_places);

}  // namespace modproof::os
