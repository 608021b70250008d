#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pack/pack.hpp"
#include "runner/addon/setting_types.hpp"
#include "runner/addon/versions.hpp"

namespace modproof {

constexpr std::array<std::string_view, 3> script_suffixes{".test.lua", ".test.gd", ".test.py"};
bool is_test_script(const fs::path& file);

// The mod under test, or one that it needs.
struct Addon {
  struct Requirement {
    std::string id;
    std::string version;
    bool may_be_built_in = false;  // the game's own manifest names it, and the game may have it itself
    std::string git;               // where `deps` gets it
    std::string ref;
  };

  // A file or folder that the game gets, by its path below the folder that it goes to.
  struct Item {
    fs::path name;
    fs::path source;
  };

  // One of the mods that it is, or bundles.
  struct Part {
    std::string id;
    fs::path folder;
    Names requirements;
  };

  fs::path folder;
  fs::path root;  // of the files that are for the game: the folder, or its src/
  std::string id;
  std::string game;      // empty if no manifest says
  std::string game_dir;  // likewise
  std::string version;
  std::vector<Requirement> requirements;
  Names optional;                 // the addons that it works with if they are there
  Json options = Json::object();  // with their defaults
  SettingTypes setting_types;     // of those that the game's own manifests declare

  Json settings;                     // of its tests in a script language; null if no manifest says
  Json env;                          // likewise, over the pack's usual one
  bool is_other_version = false;     // a test has named it by its path
  bool comes_with_launcher = false;  // so only its id is known, and its folder does not exist
  Names members;                     // the ids under which the game knows it and what it bundles
  Names built_from;                  // the files that its launcher brings into the game
  Names targets;                     // the files of the game that its manifests say it changes

  std::vector<Part> parts;
  std::vector<fs::path> switched_off;  // the folders of parts that the game is not to get

  // From a folder or a .zip. Without a manifest, the folder's name is the id. Throws if the manifest is invalid.
  static Addon load(const fs::path& folder);
  static bool has_manifest(const fs::path& folder);

  // Finds its root, and adds what the game's own manifests say.
  void adapt_to(const Pack& pack);

  // The kind that the folder has a marker of; null for none.
  static const AddonFolder* whole_kind(const fs::path& folder, const Pack& pack);

  // The kind as which the game gets all of it; null if it gets the addon's subfolders.
  const AddonFolder* goes_whole_as(const Pack& pack) const;
  std::vector<Item> items_for(const AddonFolder& kind, const Pack& pack) const;

  // The folders at its top that the game does not get.
  Names left_out(const Pack& pack) const;

  // For an engine: the folder, or one in it, that holds a whole game. Unless the engine is certain, all the files
  // that its pack names must be there, and not just the first.
  static std::optional<fs::path> own_game(const fs::path& folder, const Pack& pack, bool is_engine_certain);

  // A folder in it, or else above it, that is an addon of this game.
  std::optional<fs::path> probably_meant(const Pack& pack) const;

  // Whether the folder holds what an addon of this game would, native mods aside.
  static bool looks_made_for(const fs::path& folder, const Pack& pack, bool also_in_src = true);

  bool has_member(const std::string& name) const;
  // Whether it has that id, or bundles a mod that has.
  bool provides(const std::string& name) const { return id == name || has_member(name); }

  // Whether it names the framework as a dependency, and hands it tests.
  bool uses(const Framework& framework) const;

  // Whether anything in it reaches the game.
  bool has_content(const Pack& pack) const;
  // Why a test would not be one of it, with what was probably meant; empty if it would.
  std::string why_untestable(const Pack& pack) const;

  std::vector<fs::path> mods(const Pack& pack) const;
  std::vector<fs::path> test_libraries(const Pack& pack) const;
  std::vector<fs::path> test_scripts() const;
};

}  // namespace modproof
