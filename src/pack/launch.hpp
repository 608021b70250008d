// Which program the game is, and how it is started.
#pragma once

#include "protocol/pattern.hpp"

namespace modproof {

// What one release of Debian has of the game.
struct DebianBuild {
  std::string release;  // as its container is tagged: "13", "sid"
  std::string version;
  Names packages;
};

// How a game brings its engine along, as a player has it.
struct OwnEngine {
  Names endings;     // of the program
  std::string data;  // the ending of the file with the game, which has the program's name, or is part of it
  bool prefers_installed = false;  // an installed engine runs the game if it is of the very same build
};

struct Program {
  std::string name;  // the first of `names`
  Names names;
  Names other_names;  // if there is none of those
  Names folders;
  Names libraries;  // folders that it may bring its own in
  bool is_for_windows = false;
  std::string steam_app;
  bool is_steams = false;  // the installed copy has Steam's library, and may ask Steam to start it
  std::string how_to_get;
  std::vector<DebianBuild> debian;
  std::string version_row;
  Names version_arguments;  // with which it prints its version, where that row does not tell
  std::optional<Pattern> version_pattern;
  std::string versions;  // those that the pack is for, as comparisons
  std::string starts;    // for a script: the name of the program that it starts
  std::optional<OwnEngine> own;
  std::string content;    // for an engine: what --game-dir must name, in words
  Names content_markers;  // the files by which a folder is known to be such a game
};

// For the end of a name, in either case.
bool is_windows_program(const std::string& name);

struct LaunchOptions {
  std::string program;  // of a launcher
  // Words in groups. A group is left out if it names a key that the environment lacks.
  std::vector<Names> arguments;
  std::map<std::string, std::string> variables;
};

struct LaunchRules {
  LaunchOptions always;
  LaunchOptions headless;
  LaunchOptions graphics;
  Names graphics_programs;  // in the place of the pack's own
  Names graphics_libraries;
  std::string how_to_get_graphics;
  std::string graphics_note;  // how a start with them differs from one without
  bool always_has_graphics = false;
  bool always_has_pad = false;
  bool has_own_input = false;  // the adapter hands keys, the pad and the mouse to the game, which needs no window
  bool needs_x11 = false;
  std::string working_folder;
  Names cached_folders;
  Names needed_folders;
  bool has_sdl_1 = false;
  double memory_mb = 0;
  double start_timeout_s = 0;
  std::optional<std::size_t> most_at_once;
  LaunchOptions launcher;  // with a program if the game comes through one
  Names launcher_writes;
};

}  // namespace modproof
