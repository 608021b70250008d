// All that modproof knows about one game: game.json and rows.json. docs/packs.md describes each key.
#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "protocol/log_rules.hpp"
#include "protocol/parameter.hpp"
#include "protocol/pattern.hpp"
#include "protocol/rows.hpp"
#include "protocol/telemetry.hpp"

namespace modproof {

struct EnvironmentKind {
  std::string name;
  std::string help;
  std::vector<Parameter> keys;
  Names needs;
  std::string same_as;  // another kind, with the keys in `fixed`
  Json fixed = Json::object();
};

struct StepKind {
  std::string name;
  std::string help;
  Parameter operand;
  bool jumps = false;  // the game time that it takes does not count
};

enum class NativeType : std::uint8_t { none, boolean, int32, float32, float64, string };

// As a pack writes them, in the order above.
const Names& native_type_names();

// A value that the host reads at `row`, or else one that the adapter serves.
struct ValueKind {
  std::string name;
  std::string help;
  Names needs;
  std::string row;
  NativeType type = NativeType::none;
  bool writable = false;
  Range range;
};

struct EventKind {
  std::string name;
  std::string help;
  Names needs;
};

struct FunctionKind {
  std::string name;
  std::string help;
  std::string row;
  std::string self;  // the kind of object that it is called as
  std::vector<NativeType> args;
  NativeType returns = NativeType::none;
  bool builtin = false;
  Json example;  // arguments with which it changes nothing
};

struct PadAlias {
  std::string name;
  std::string control;
  double value = 1;
};

struct LaunchOptions {
  std::string program;  // in the place of the pack's own
  // Words in groups. A group is left out if it names a key that the environment lacks.
  std::vector<Names> arguments;
  std::map<std::string, std::string> variables;
};

// What `init` writes for those things of an addon whose path matches; the group is the thing's name.
struct FirstTest {
  Pattern path;
  std::string file;              // in the thing, if that is a folder
  std::optional<Pattern> holds;  // what that file must have in it
  Json test;
};

// How one folder of an addon reaches the game.
struct AddonFolder {
  std::string name;
  std::string to;
  std::string over;        // the game's folder whose files it replaces; if empty, its subfolders are added to `to`
  Names markers;           // files by any of which an addon is known to be one such subfolder itself
  bool takes_any = false;  // every addon is one, also without a marker
  bool is_merged = false;  // the game lays the files of these addons over each other
  std::string chosen_by;   // the key of the environment that says which of them the game is to run
  std::string chosen_in;   // or for a fixture: "<file>:<key>", in the format "settings"
  std::string
      players_own;  // the folder in which the player has more of this kind, of which the chosen one is copied too
  Json first_test;  // for `init`; null for the pack's

  std::vector<FirstTest> first_tests;  // come before that

  bool is_marked(const fs::path& addon) const;
};

// A file of the game's own that describes an addon. Without a format, each pattern's first group is what it finds.
struct ManifestFile {
  std::string name;
  std::optional<Pattern> id;
  std::optional<Pattern> version;
  std::optional<Pattern> requirements;
  std::optional<Pattern> options;
  std::string
      format;  // "settings", in which `keys` say where each of those is; "list" of requirements; or "setting_types"
  std::map<std::string, std::string> keys;
  std::string bundle;  // the folder whose subfolders are addons too, and come with this one
};

// The moments that can count as lying between two frames, for a game without a row for it.
struct FrameTriggers {
  bool picture = false;
  bool sleep = false;
  bool input = false;
  bool adapter = false;
};

// For the end of a name, in either case.
bool is_windows_program(const std::string& name);

struct LuaOptions {
  Names has;           // globals by which the game's state is known, once it is ready for the adapter
  std::string engine;  // the table that `builtin` looks in
  std::string adapter;
};

// Lines that a pattern finds in a file of the saves.
struct Listing {
  std::string name;
  std::string file;
  Pattern item;
};

// What must not reach results and fixtures: the files of the saves that match, or only some of their keys.
struct PrivateData {
  Pattern file;
  std::optional<Pattern> keys;
  std::string format;  // with keys: "lines", "xml" or "json"
};

// A test host of somebody else's, which the player has installed in the game, and which has our wire format.
struct ForeignHost {
  std::string marker;        // a file that switches it on
  std::string announcement;  // the file in which it names its pipe
  std::string log;
};

// A text in one of the game's files, to which the four bytes at `pointer_at` lead. It becomes a placeholder.
struct StoredName {
  std::string name;
  std::string file;
  std::int64_t pointer_at = 0;
};

// Changes to a file of the player's: each value takes the place of its pattern's first group.
struct SettingsEdit {
  std::string file;
  std::vector<std::pair<Pattern, std::string>> changes;
};

// Where a game that ends by itself leaves the cost of its frames.
struct FrameTimes {
  std::string folder;
  Pattern file;
  Pattern milliseconds;
};

// Files to use for a run, by the place that each takes.
using Swaps = std::map<std::string, fs::path>;

// Why `target` cannot name the place of such a file, if it cannot.
std::optional<std::string> fault_of_swap(const std::string& target);

// Whether a path of a pack is in the sandbox, and so needs no journal.
bool is_in_sandbox(const std::string& path);

struct Pack {
  fs::path folder;
  std::string id;
  std::string name;

  std::string program;
  Names program_folders;
  bool is_for_windows = false;
  std::string steam_app;
  std::string how_to_get;
  std::string version_row;
  std::string content;  // for an engine: what --game-dir must name, in words
  std::map<std::string, Names> folders;

  LaunchOptions always;
  LaunchOptions headless;
  LaunchOptions graphics;
  Names graphics_libraries;
  std::string how_to_get_graphics;
  bool always_has_graphics = false;
  bool needs_x11 = false;
  LogRules log;
  std::int64_t frames_to_give_up = 0;        // after an error
  std::map<std::string, std::string> lacks;  // why, by the name of a built-in step or check
  std::string working_folder;
  Names cached_folders;
  double memory_mb = 0;
  double start_timeout_s = 0;
  std::optional<std::size_t> most_at_once;
  LaunchOptions launcher;  // with a program if the game comes through one
  Names launcher_writes;

  std::string saves;
  Names guarded;  // outside the sandbox; a folder ends with a slash
  Names players_saves;
  std::string own_saves;  // for an engine: the function that names one game's folder in `players_saves`
  std::vector<PrivateData> private_data;
  std::vector<Listing> listings;
  std::map<std::string, Swaps> swaps;
  bool has_steam_saves = false;
  std::vector<StoredName> stored_names;
  std::vector<SettingsEdit> edits;
  std::map<std::string, std::string> written_files;  // templates in the pack's folder, by where each goes

  std::optional<ForeignHost> foreign_host;
  std::optional<Telemetry> telemetry;
  std::optional<FrameTimes> frame_times;

  std::string frame_row;
  FrameTriggers frame_on;
  bool has_virtual_clock = true;
  double frames_per_second = 0;
  Names turn_threads;
  std::int64_t frames_per_turn = 1;
  std::optional<LuaOptions> lua;
  bool snapshots = false;
  Names snapshot_threads;
  std::string adapter;
  Names needs;

  std::vector<AddonFolder> addon_folders;
  Names installed_addons;
  Names built_in_addons;
  std::string switch_file;  // of the saves: gets `switch_line` for each of the addons' members
  std::string switch_line;
  Json first_test;
  std::vector<ManifestFile> manifests;

  std::vector<EnvironmentKind> environments;
  std::vector<StepKind> steps;
  std::vector<ValueKind> values;
  std::vector<EventKind> events;
  std::vector<FunctionKind> functions;
  std::vector<PadAlias> pad_aliases;
  Names screens;
  std::map<std::string, std::string> screen_aliases;
  Names screen_needs;
  std::vector<Row> rows;

  static Pack load(const fs::path& folder);

  bool has_our_host() const { return !foreign_host && !telemetry; }
  // Whether a start has anything to do with the player's own files.
  bool works_in_place() const;
  const char* library_suffix() const { return is_for_windows ? ".dll" : ".so"; }

  double to_ms(std::int64_t frames) const { return static_cast<double>(frames) * 1000 / frames_per_second; }

  // The fewest frames that take this long.
  std::int64_t to_frames(double ms) const {
    return static_cast<std::int64_t>(std::ceil(ms * frames_per_second / 1000 - 1e-6));
  }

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
