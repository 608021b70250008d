// All that modproof knows about one game: game.json and rows.json. docs/packs.md describes each key.
#pragma once

#include "pack/addon_rules.hpp"
#include "pack/foreign_host.hpp"
#include "pack/game_files.hpp"
#include "pack/launch.hpp"
#include "pack/log_rules.hpp"
#include "pack/rows.hpp"
#include "pack/saves.hpp"
#include "pack/telemetry.hpp"
#include "pack/timing.hpp"
#include "pack/vocabulary.hpp"

namespace modproof {

struct LuaOptions {
  Names has;           // globals by which the game's state is known, once it is ready for the adapter
  std::string engine;  // the table that `builtin` looks in
};

// A language in which the host can run a mod's tests, and reach into the game.
struct ScriptLanguage {
  std::string name;
  std::string ending;  // of a file of tests
  Names sources;       // the endings of the files whose lines can be counted
  std::string adapter;
};

// What `explore` can try, besides what the adapter tells it.
struct ExploreRules {
  Json env;                          // of the random actions; null for the usual one
  Json actions = Json::array();      // empty for keys, buttons and clicks
  Json afterwards = Json::object();  // by the kind of environment: steps that follow a first test, over and over
};

// What differs for some builds of the game. It is laid over game.json if all that it names holds.
struct Overlay {
  std::string help;
  std::string version;  // comparisons, as an addon's requirement has them
  Names programs;       // one of which is the program's name
  Names lost_rows;      // one of which does not hold
  bool is_fused = false;
};

struct Pack {
  fs::path folder;
  std::string id;
  std::string name;
  std::map<std::string, Names> folders;
  Program program;
  LaunchRules launch;
  LogRules log;
  Saves saves;
  GameFiles files;
  Timing timing;
  AddonRules addons;
  Vocabulary vocabulary;
  ExploreRules explore;

  // How modproof reaches into the game.
  std::optional<ForeignHostFiles> foreign_host;
  std::optional<Telemetry> telemetry;
  std::optional<ScriptLanguage> language;
  std::optional<LuaOptions> lua;
  std::string adapter;
  std::vector<Row> rows;
  Names needs;
  std::map<std::string, std::string> lacks;  // why, by the name of a built-in step or check

  std::vector<Overlay> overlays;
  std::vector<std::size_t> applied_overlays;

  static Pack load(const fs::path& folder, const std::vector<std::size_t>& overlays = {});

  bool has_our_host() const { return !telemetry; }
  bool is_in(std::string_view name_of_language) const { return language && language->name == name_of_language; }
  bool has_adapter() const { return !adapter.empty() || (language && !language->adapter.empty()); }
  // Whether a start has anything to do with the player's own files.
  bool works_in_place() const;
  const char* library_suffix() const { return program.is_for_windows ? ".dll" : ".so"; }

  // "unavailable: ..." if the game cannot take this built-in step.
  std::optional<std::string> lack_of(const std::string& verb) const;

  // The rows that a parameter needs for this value.
  Names needs_of(const Parameter& parameter, const Json& value) const;
};

// The packs that ship with modproof, by id. `tools` is the folder of the host library.
std::map<std::string, fs::path> shipped_packs(const fs::path& tools);

// Where a pack's adapter is: in its folder, or else beside the host.
fs::path adapter_file(const Pack& pack, const fs::path& tools);

}  // namespace modproof
