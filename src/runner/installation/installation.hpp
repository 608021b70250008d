// Finding the game that a pack describes, and its folders.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/process/process.hpp"
#include "pack/pack.hpp"
#include "runner/installation/packs.hpp"
#include "runner/installation/placeholders.hpp"
#include "runner/installation/shipped_game.hpp"

namespace modproof {

// Where the player's own addons for this game are.
std::vector<fs::path> installed_addon_folders(const Pack& pack, const fs::path& game_dir);

// Where the addons are that come with the game.
std::vector<fs::path> built_in_addon_folders(const Pack& pack, const fs::path& game_dir);

// The files in which the game declares its own settings; they need not exist.
std::vector<fs::path> files_that_declare_settings(const Pack& pack, const fs::path& game_dir);

// Where a program is while a decoy has its place.
fs::path set_aside(const fs::path& program);

// A game on this machine.
struct Installation {
  fs::path program;
  Placeholders folders;  // `game`, and those that the pack looks for
  Bindings bindings;
  fs::path content;  // what an engine is to run; empty if nobody said

  std::optional<os::Wine> wine;     // for a Windows game on Linux
  std::vector<fs::path> libraries;  // folders of those that it brings
  ShippedGame shipped;              // where the pack's games bring their engine

  // "1.4 at /usr/games/x"
  std::string describe() const;
  // The program for a start with or without graphics. Throws if it, or the content, is not there.
  fs::path program_for(const Pack& pack, bool graphics) const;

  // "--game ... --game-dir ...", for a command that the user is to type.
  std::string flags(const Pack& pack) const;

  // Each file that a running game may have been started from.
  std::vector<fs::path> programs(const Pack& pack) const;

  // `game_dir` may be empty. Throws an error that says how to get the game.
  static Installation require(const Pack& pack, const fs::path& game_dir);
  static std::optional<Installation> find(const Pack& pack, const fs::path& game_dir);
};

// Why no start is possible, with the remedy; nothing if one is.
std::optional<std::string> lack_to_start(const Pack& pack, const Installation& game);

// What this machine lacks for the game to draw without a display.
Names missing_for_graphics(const Pack& pack, const std::optional<Installation>& game);
// The same as "unavailable: ...", with the remedy; nothing if it lacks nothing.
std::optional<std::string> lack_of_graphics(const Pack& pack, const std::optional<Installation>& game);

}  // namespace modproof
