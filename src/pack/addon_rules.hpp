// How addons look for one game, and where they go.
#pragma once

#include "protocol/pattern.hpp"

namespace modproof {

// What `init` writes for those things of an addon whose path matches; the group is the thing's name.
struct FirstTest {
  Pattern path;
  std::string file;              // in the thing, if that is a folder
  std::optional<Pattern> holds;  // what that file must have in it
  Json test;
};

// Some files of a folder. In "a/*.x", the star stands for any name below a/, at any depth; in "*.x", at the top.
struct FileRule {
  std::string name;
  std::optional<Pattern> holds;  // what such a file must have in it

  std::vector<fs::path> find_in(const fs::path& folder) const;
};

// A library of somebody else's that brings addons into the game. The user has their own copy.
struct ModLoader {
  std::string name;
  std::string file;
  std::string variable;  // in which the user may say where that is
  std::map<std::string, std::string> variables;
};

// How the game is told to use each thing of one kind. `{name}` is its name, and `{path}` its place.
struct SwitchOn {
  struct Line {
    std::string file;
    std::string text;
    std::optional<Pattern> at;  // its group takes the text; without a match, that goes to the end
  };
  std::vector<Line> lines;
  Names arguments;
  std::optional<FileRule> named_in;  // the group of `holds` is the name, in the place of its folder's
};

// How one folder of an addon reaches the game.
struct AddonFolder {
  std::string name;
  std::string to;
  std::string over;  // the game's folder whose files it replaces; if empty, its subfolders are added to `to`
  std::vector<FileRule> markers;  // files by any of which an addon is known to be one such subfolder itself
  bool takes_any = false;         // every addon is one, also without a marker
  bool is_merged = false;         // the game lays the files of these addons over each other
  std::string chosen_by;          // the key of the environment that says which of them the game is to run
  std::string chosen_in;          // or for a fixture: "<file>:<key>", in the format "settings"
  std::string
      players_own;  // the folder in which the player has more of this kind, of which the chosen one is copied too
  Json first_test;  // for `init`; null for the pack's

  std::vector<FirstTest> first_tests;  // come before that
  std::string how_to_get;              // one that is chosen and is not there
  std::optional<ModLoader> loader;
  bool is_flat = false;  // the files that the markers find go there, and no folder
  SwitchOn switch_on;
  std::optional<FileRule> sign;  // without such a file, a folder of the kind's name is some other game's

  bool is_marked(const fs::path& addon) const;
};

// A file of the game's own that describes an addon. Without a format, each pattern's first group is what it finds.
struct ManifestFile : FileRule {
  std::optional<Pattern> id;
  std::optional<Pattern> version;
  std::optional<Pattern> requirements;
  std::optional<Pattern> options;
  // "settings", "json" or "toml", in which `keys` say where each of those is; "list" of requirements; or
  // "setting_types"
  std::string format;
  std::map<std::string, std::string> keys;
  Names implied;                 // what every addon with such a file requires
  std::optional<Pattern> names;  // the ids in one of its requirements
  std::string bundle;            // the folder whose subfolders are addons too, and come with this one
};

// A test framework that the game's mods already use. The pack has an addon of that name in its place.
struct Framework {
  std::string name;
  std::string folder;  // of the pack: that addon
  std::string script;  // of the pack: declares the tests that a mod has handed to it
  FileRule used_in;    // the files of a mod that has such tests
  Json settings;       // of that addon, in those tests; `{mods}` is the mods under test
};

// The settings of the game itself, and the file through which it gets those and the addons'.
struct SettingsRules {
  std::string file;   // below the home, in the format "settings"; empty if the game has none
  Names declared_in;  // files in the format "setting_types"
  std::vector<std::pair<Pattern, std::string>> refused;  // names, with the reason

  std::optional<std::string> refusal(const std::string& name) const;
};

// A program of somebody else's that puts addons into the game, where modproof cannot.
struct AddonLauncher {
  std::string manifest;  // an addon with a file of this name that names no game is for this one
  Names always;          // the addons that it never leaves out
  Pattern own;           // the ids of those that come with it, and so need no folder
  std::string applied;   // the file in which it lists those that the game has now
  std::string files;     // has a folder for each of those, with its libraries
  std::string how_to_apply;
};

struct AddonRules {
  std::optional<AddonLauncher> launcher;
  std::vector<AddonFolder> folders;
  Names installed;
  Names built_in;
  std::string switch_file;  // of the saves: gets `switch_line` for each of the addons' members
  std::string switch_line;
  Json first_test;
  std::vector<ManifestFile> manifests;
  std::string how_to_get;  // one that is missing, with {id}
  std::string contentdb;   // the address of a site with that API, on which `deps` looks one up
  std::vector<Framework> frameworks;
  SettingsRules settings;
  bool keeps_tests = false;  // the game gets an addon's tests too
};

}  // namespace modproof
