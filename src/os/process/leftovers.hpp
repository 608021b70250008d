// What a start leaves outside its scratch folder if its keeper is killed.
#pragma once

#include "os/error.hpp"

namespace modproof::os {

// On Linux, the path of the scratch folder. It marks the processes that inherit it from the game.
constexpr const char* sandbox_variable = "MODPROOF_SANDBOX";
// On Windows, the key below the user's in which the game has its copies of that user's keys.
constexpr const char* registry_variable = "MODPROOF_REGISTRY";
inline std::string registry_key_of(const fs::path& scratch) { return "Software\\" + scratch.filename().string(); }

// Ends those processes, or removes that key.
void clear_leftovers_of(const fs::path& scratch);

}  // namespace modproof::os
