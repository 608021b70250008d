// Finding packs, and the games that they describe.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "protocol/pack.hpp"

namespace modproof {

// The folder of the host library, the keeper and the shipped packs.
fs::path tools_folder();
fs::path host_library();

// By id, or by the path of a pack's folder.
Pack find_pack(const std::string& id_or_folder);
std::vector<Pack> all_packs();

// `{name}` in a pack's text.
using Placeholders = std::map<std::string, std::string>;
std::string expand(const std::string& text, const Placeholders& placeholders);

// Where the player's own addons for this game are.
std::vector<fs::path> installed_addon_folders(const Pack& pack);

// A game on this machine.
struct Installation {
  fs::path program;
  Placeholders folders;  // `game`, and those that the pack looks for
  Bindings bindings;

  // `game_dir` may be empty. Throws an error that says how to get the game.
  static Installation require(const Pack& pack, const fs::path& game_dir);
  static std::optional<Installation> find(const Pack& pack, const fs::path& game_dir);
};

// The libraries for drawing without a display that this machine lacks.
Names missing_graphics_libraries(const Pack& pack);

}  // namespace modproof
