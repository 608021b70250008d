// All that modproof knows about one game: game.json and rows.json. docs/packs.md describes each key.
#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "protocol/parameter.hpp"
#include "protocol/rows.hpp"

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
  Names arguments;
  std::map<std::string, std::string> variables;
};

// How one folder of an addon reaches the game.
struct AddonFolder {
  std::string name;
  std::string to;
  std::string over;    // the game's folder whose files it replaces; if empty, its subfolders are added to `to`
  std::string marker;  // a file by which an addon is known to be one such subfolder itself
};

struct Pack {
  fs::path folder;
  std::string id;
  std::string name;

  std::string program;
  Names program_folders;
  std::string how_to_get;
  std::string version_row;
  std::map<std::string, Names> folders;

  LaunchOptions always;
  LaunchOptions headless;
  LaunchOptions graphics;
  Names graphics_libraries;
  std::string how_to_get_graphics;
  double memory_mb = 0;
  double start_timeout_s = 0;
  std::optional<std::size_t> most_at_once;

  std::string saves;
  std::string frame_row;
  double frames_per_second = 0;
  bool snapshots = false;
  Names snapshot_threads;
  std::string adapter;
  Names needs;

  std::vector<AddonFolder> addon_folders;
  Names installed_addons;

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

  double to_ms(std::int64_t frames) const { return static_cast<double>(frames) * 1000 / frames_per_second; }

  // The fewest frames that take this long.
  std::int64_t to_frames(double ms) const {
    return static_cast<std::int64_t>(std::ceil(ms * frames_per_second / 1000 - 1e-6));
  }

  // The rows that a parameter needs for this value.
  Names needs_of(const Parameter& parameter, const Json& value) const;
};

// The packs that ship with modproof, by id. `tools` is the folder of the host library.
std::map<std::string, fs::path> shipped_packs(const fs::path& tools);

// Where a pack's adapter is: in its folder, or else beside the host.
fs::path adapter_file(const Pack& pack, const fs::path& tools);

}  // namespace modproof
