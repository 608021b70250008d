#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "runner/suite/suite.hpp"

namespace modproof {

struct GameChoice {
  std::string game;  // an id or a pack's folder; empty for the addons' own
  std::string game_dir;
  Names addon_paths;
  std::string likely_game;  // for when nothing else tells
  bool with_optional = false;
  bool ignores_locks = false;
};

// A test as its script has declared it.
struct ScriptTest {
  std::string name;
  std::size_t line = 0;
  Json options;
};
MODPROOF_JSON_FIELDS(ScriptTest, name, line, options)

// A file of tests in a script language. Only a game that runs it can tell which they are.
struct Script {
  fs::path file;
  const Addon* addon = nullptr;
  bool is_wanted = true;  // else it is there only for suites to name its functions
  std::vector<ScriptTest> tests;
  std::string problem = "it is not listed yet";  // empty once it is
  bool is_unavailable = false;
  // For the tests that the addon hands to one. `file` is then only a name, as if they stood among its other tests.
  const Framework* framework = nullptr;

  // What the game runs.
  fs::path source(const Pack& pack) const { return framework != nullptr ? pack.folder / framework->script : file; }
};

// A game's pack with the addons and suites that a command works on. Tests point into it, so it stays in place.
class Workspace {
 public:
  // Each path is an addon, a folder of addons or of suites, or a suite. Throws all that is wrong with them at once.
  static std::unique_ptr<Workspace> with_suites(const Names& paths, const GameChoice& choice);

  // The same, but a path with no tests is an addon.
  static std::unique_ptr<Workspace> with_any(const Names& paths, const GameChoice& choice);
  // With no addon and no game named, the game is that of the working folder, or else the only one installed.
  static std::unique_ptr<Workspace> with_addons(const Names& folders, const GameChoice& choice);

  Workspace(Pack chosen, const GameChoice& choice);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  const Pack pack;
  const std::string game_dir;  // as chosen, or else as the addons say
  AddonCatalog catalog;
  Names addon_ids;  // of those named by a path
  std::vector<Suite> suites;
  std::vector<Suite> other_suites;  // of the same addons, which the paths do not lead to
  std::vector<Script> scripts;
};

// Suites that were copied from each other, as between the mods of a modpack, are told apart by their files.
void make_names_unique(std::vector<Suite>& suites);

}  // namespace modproof
