#pragma once

#include "protocol/document.hpp"

namespace modproof {

// The key of an environment that names those of the player's mods which stay on.
constexpr const char* players_mods_key = "players_mods";

// A test host of somebody else's, which the player has installed in the game, and which has our wire format.
struct ForeignHostFiles {
  std::string marker;        // a file that switches it on
  std::string announcement;  // the file in which it names its pipe
  std::string log;
  std::string mods;       // the player's folder of them; empty if the pack does not say
  std::string mods_hold;  // a text by which a library is known to be a mod

  static ForeignHostFiles read(const Node& node);

  // The libraries in such a folder that the host takes for mods: <name>.dll, and <name>/<name>.dll.
  std::vector<fs::path> mods_in(const fs::path& folder) const;
};

}  // namespace modproof
