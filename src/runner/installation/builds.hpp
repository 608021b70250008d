// Which build of a game is installed, and what its pack says for that.
#pragma once

#include "runner/installation/installation.hpp"

namespace modproof {

// What the program says when it is asked, in a sandbox; empty if it says nothing. It is asked once.
std::string ask_for_version(const Pack& pack, const fs::path& program, const std::vector<fs::path>& libraries);
// The whole line that has it.
std::string ask_for_build(const Pack& pack, const fs::path& program, const std::vector<fs::path>& libraries);

// With the overlays for the build that is installed.
Pack fitted(Pack pack, const fs::path& game_dir);

}  // namespace modproof
