// Where a Windows game runs on Linux.
#pragma once

#include <map>
#include <string>

#include "os/process/process.hpp"

namespace modproof {

// Its Proton if it is Steam's; else the prefix that holds it, or the user's own. WINEPREFIX and WINE come first.
// Neither the prefix nor the loader need exist.
os::Wine wine_for(const fs::path& program);

// The player's folders in that prefix, as placeholders.
std::map<std::string, std::string> users_folders_in(const fs::path& prefix);
// The same for a user's folder of Windows.
std::map<std::string, std::string> users_folders_below(const fs::path& home);

}  // namespace modproof
