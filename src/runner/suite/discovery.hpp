#pragma once

#include <optional>
#include <vector>

#include "pack/pack.hpp"

// Finding the suites that a path stands for, and the addon of each.
namespace modproof {

// All suites and scripts of tests in and below `path`. Throws if one would go unrun: for its name, or in a folder
// that cannot be read.
std::vector<fs::path> find_suites(const fs::path& path);

// The addons that hand tests to a framework of one of these packs: `path`, or else those in it.
std::vector<fs::path> find_users_of_frameworks(const fs::path& path, const std::vector<Pack>& packs);

// The addon that holds a suite, which the user has reached by `path`. That is the bundle, if the path names one.
std::optional<fs::path> addon_folder_of(const fs::path& file, const fs::path& path, const std::vector<Pack>& packs,
                                        const std::string& game_dir);

// A folder named like one of the game's says little, unless it has a file of the game's.
bool is_plainly_for(const fs::path& folder, const Pack& pack, const std::string& game_dir);

}  // namespace modproof
