#include "runner/suite/workspace.hpp"

#include <algorithm>
#include <set>

#include "os/files/files.hpp"
#include "os/system.hpp"
#include "runner/addon/zip_addon.hpp"
#include "runner/installation/builds.hpp"
#include "runner/installation/installation.hpp"
#include "runner/suite/discovery.hpp"

namespace modproof {
namespace {

// Loaded once, as most commands ask several times.
const std::vector<Pack>& known_packs() {
  static const std::vector<Pack> packs = all_packs();
  return packs;
}

std::set<std::string> games_of(const std::vector<Addon>& addons) {
  std::set<std::string> games;
  for (const Addon& addon : addons) {
    if (!addon.game.empty()) games.insert(addon.game);
  }
  if (!games.empty()) return games;
  const std::vector<Pack>& packs = known_packs();
  for (const Addon& addon : addons) {
    const auto is_marked_for = [&](const Pack& pack) {
      return Addon::whole_kind(addon.folder, pack) != nullptr ||
             Addon::whole_kind(addon.folder / "src", pack) != nullptr || Addon::own_game(addon.folder, pack, false);
    };
    // Any mod may have a folder that is named like one of a game's.
    const bool is_marked = std::ranges::any_of(packs, is_marked_for);
    const auto launched = std::ranges::find_if(packs, [&](const Pack& pack) {
      return pack.addons.launcher && fs::exists(addon.folder / pack.addons.launcher->manifest);
    });
    if (!is_marked && launched != packs.end()) {
      games.insert(launched->id);
      continue;
    }
    for (const Pack& pack : packs) {
      if (is_marked ? is_marked_for(pack) : Addon::looks_made_for(addon.folder, pack)) games.insert(pack.id);
    }
  }
  return games;
}

Pack choose_pack(const std::set<std::string>& games, const GameChoice& choice) {
  if (!choice.game.empty()) return find_pack(choice.game);
  if (games.size() == 1) return find_pack(*games.begin());
  if (games.empty() && !choice.likely_game.empty()) return find_pack(choice.likely_game);
  if (games.empty()) {
    throw Error(R"(which game is this for? Pass --game (`modproof game list` shows them), or give the addon a )"
                R"(modproof.json with "id" and "game")");
  }
  throw Error("these addons are for different games ({}): run them apart", join({games.begin(), games.end()}));
}

std::unique_ptr<Workspace> open(const std::vector<Addon>& addons, Pack pack, const GameChoice& choice) {
  GameChoice settled = choice;
  for (const Addon& addon : addons) {
    if (!choice.game_dir.empty() || addon.game_dir.empty()) continue;
    if (!settled.game_dir.empty() && os::normal_path(settled.game_dir) != os::normal_path(addon.game_dir)) {
      throw Error("these addons are for different games ({}, {}): run them apart", settled.game_dir,
                  addon.game_dir);
    }
    settled.game_dir = addon.game_dir;
  }
  if (settled.game_dir.empty() && addons.size() == 1)
    settled.game_dir = Addon::own_game(addons[0].folder, pack, true).value_or("").string();
  auto workspace = std::make_unique<Workspace>(fitted(std::move(pack), settled.game_dir), settled);
  for (const Addon& addon : addons) workspace->addon_ids.push_back(workspace->catalog.add(addon).id);
  for (const Addon& addon : choice.ignores_locks ? std::vector<Addon>() : addons)
    workspace->catalog.follow_lock_of(addon);
  return workspace;
}

fs::path in_real_folder(const fs::path& file) {
  return os::normal_path(fs::absolute(file).parent_path()) / file.filename();
}

void read_suite(const fs::path& file, Workspace& workspace, const Addon* addon, Names& errors) {
  try {
    const Document document(file);
    workspace.suites.push_back(
        Suite::read(document, in_real_folder(file), workspace.pack, workspace.catalog, addon));

    std::ranges::move(document.errors(), std::back_inserter(errors));
  } catch (const Error& error) {
    errors.emplace_back(error.what());
  }
}

bool names_functions(const Suite& suite) {
  return std::ranges::any_of(suite.tests, [](const Test& test) { return test.body->needs.has_functions(); });
}

// What a suite may name is listed too, wherever the paths lead.
void add_named_scripts(Workspace& workspace) {
  std::set<const Addon*> holders;
  for (const Suite& suite : workspace.suites) {
    if (workspace.pack.language && suite.addon != nullptr && names_functions(suite)) holders.insert(suite.addon);
  }
  std::set<fs::path> known;
  for (const Script& script : workspace.scripts) known.insert(script.file);
  for (const Addon* addon : holders) {
    for (const fs::path& file : addon->test_scripts()) {
      if (!known.contains(in_real_folder(file))) workspace.scripts.push_back({in_real_folder(file), addon, false});
    }
  }
}

// A script's test that one of these names runs only there. What is wrong with them is for a run of their own to
// say.
void add_other_suites(Workspace& workspace, const Addon& addon, std::set<fs::path>& seen) {
  try {
    for (const fs::path& file : find_suites(addon.folder)) {
      if (!file.string().ends_with(suite_suffix) || !seen.insert(os::normal_path(file)).second) continue;
      const Document document(file);
      Suite suite = Suite::read(document, in_real_folder(file), workspace.pack, workspace.catalog, &addon);
      if (!document.has_errors()) workspace.other_suites.push_back(std::move(suite));
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

void add_framework_scripts(Workspace& workspace, const Addon& addon) {
  for (const Framework& framework : workspace.pack.addons.frameworks) {
    if (!addon.uses(framework)) continue;
    Script script{addon.folder / "tests" / (framework.name + ".test.lua"), &addon};
    if (fs::exists(script.file))
      throw Error("{}: the tests that {} hands to {} go by that name: rename the file", script.file.string(),
                  addon.id, framework.name);
    script.framework = &framework;
    workspace.scripts.push_back(std::move(script));
  }
}

// Such a folder is kept for tests that begin on that version, and its own tests are out of date.
bool is_old_version(Addon addon, std::vector<Addon> others, const Pack& pack) {
  return std::ranges::any_of(others, [&](Addon& other) {
    if (other.folder == addon.folder || !os::is_within(addon.folder, other.folder)) return false;
    addon.adapt_to(pack);
    other.adapt_to(pack);
    return other.id == addon.id;
  });
}

}  // namespace

void make_names_unique(std::vector<Suite>& suites) {
  std::map<std::pair<std::string, std::string_view>, const Suite*> owners;
  for (Suite& suite : suites) {
    for (const Test& test : suite.tests) {
      const auto owner = owners.find({suite.name, test.id});
      if (owner == owners.end()) continue;
      std::string place;
      const fs::path& other = owner->second->file;
      for (auto part = std::ranges::mismatch(suite.file, other).in1; part != suite.file.end(); ++part)
        place += (place.empty() ? "@" : ".") + part->string();
      suite.name += place;
      break;
    }
    for (const Test& test : suite.tests) owners.try_emplace({suite.name, test.id}, &suite);
  }
}

Workspace::Workspace(Pack chosen, const GameChoice& choice)
    : pack(std::move(chosen)),
      game_dir(choice.game_dir),
      catalog(pack, {choice.addon_paths.begin(), choice.addon_paths.end()}, installed_addon_folders(pack, game_dir),
              built_in_addon_folders(pack, game_dir)) {
  for (const std::string& place : choice.addon_paths) {
    if (!fs::is_directory(place) && !is_zip(place)) throw Error("--addon-path {}: there is no such folder", place);
  }
  if (choice.with_optional) catalog.bring_optional();
  catalog.read_games_settings_from(files_that_declare_settings(pack, game_dir));
}

std::unique_ptr<Workspace> Workspace::with_suites(const Names& paths, const GameChoice& choice) {
  std::vector<std::pair<fs::path, std::optional<std::size_t>>> files;  // with the number of their addon
  std::vector<Addon> addons;
  std::set<fs::path> seen;
  std::set<fs::path> with_frameworks;
  std::vector<Pack> chosen;
  if (!choice.game.empty()) chosen.push_back(find_pack(choice.game));
  for (const std::string& typed : paths.empty() ? Names{"."} : paths) {
    const fs::path path = is_zip(typed) ? unpacked(typed) : fs::path(typed);
    const std::vector<fs::path> found = find_suites(path);
    const std::vector<fs::path> users = find_users_of_frameworks(path, chosen.empty() ? known_packs() : chosen);
    if (found.empty() && users.empty())
      throw Error("there are no tests in {}: an addon keeps them in tests/<name>{} or {}", path.string(),
                  suite_suffix, join({script_suffixes.begin(), script_suffixes.end()}, " or "));
    for (const fs::path& folder : users) {
      with_frameworks.insert(folder);
      if (std::ranges::count(addons, folder, &Addon::folder) == 0) addons.push_back(Addon::load(folder));
    }
    for (const fs::path& file : found) {
      if (!seen.insert(os::normal_path(file)).second) continue;
      files.emplace_back(file, std::nullopt);
      const std::optional<fs::path> folder =
          addon_folder_of(file, path, chosen.empty() ? known_packs() : chosen, choice.game_dir);
      if (!folder) continue;
      files.back().second = std::ranges::find(addons, *folder, &Addon::folder) - addons.begin();
      if (files.back().second == addons.size()) addons.push_back(Addon::load(*folder));
    }
  }
  Pack pack = choose_pack(games_of(addons), choice);
  std::vector<Addon> current;
  std::ranges::copy_if(addons, std::back_inserter(current),
                       [&](const Addon& addon) { return !is_old_version(addon, addons, pack); });
  std::unique_ptr<Workspace> workspace = open(current, std::move(pack), choice);
  Names errors;
  std::set<const Addon*> with_scripts;
  for (const auto& [file, number] : files) {
    const auto place = number ? std::ranges::find(current, addons[*number].folder, &Addon::folder) : current.end();
    if (number && place == current.end()) continue;
    const Addon* addon =
        number ? workspace->catalog.find(workspace->addon_ids[static_cast<std::size_t>(place - current.begin())])
               : nullptr;
    if (is_test_script(file)) {
      workspace->scripts.push_back({in_real_folder(file), addon});
      if (addon != nullptr) with_scripts.insert(addon);
      continue;
    }
    read_suite(file, *workspace, addon, errors);
    std::size_t tests = 0;
    for (const Suite& suite : workspace->suites) tests += suite.tests.size();
    if (tests > max_tests)
      throw Error("these suites have more than the limit of {} tests: run them in parts", max_tests);
  }
  make_names_unique(workspace->suites);
  if (!errors.empty()) throw InvalidFiles(join(errors, "\n"));
  add_named_scripts(*workspace);
  for (const std::string& id : workspace->addon_ids) {
    const Addon& addon = *workspace->catalog.find(id);
    if (with_frameworks.contains(addon.folder)) add_framework_scripts(*workspace, addon);
  }
  for (const Addon* addon : with_scripts) add_other_suites(*workspace, *addon, seen);
  return workspace;
}

std::unique_ptr<Workspace> Workspace::with_any(const Names& paths, const GameChoice& choice) {
  const Names all = paths.empty() ? Names{"."} : paths;
  const auto has_tests = [](const std::string& path) { return !is_zip(path) && !find_suites(path).empty(); };
  return std::ranges::all_of(all, has_tests) ? with_suites(all, choice) : with_addons(all, choice);
}

std::unique_ptr<Workspace> Workspace::with_addons(const Names& folders, const GameChoice& choice) {
  std::vector<Addon> addons;
  for (const std::string& folder : folders) {
    if (!fs::is_directory(folder) && !is_zip(folder)) throw Error("--addon {}: there is no such folder", folder);
    addons.push_back(Addon::load(folder));
  }
  std::set<std::string> games = games_of(addons);
  if (games.empty() && choice.game.empty() && Addon::has_manifest(".")) games = games_of({Addon::load(".")});
  if (games.empty() && choice.game.empty()) {
    for (const Pack& pack : all_packs()) {
      // An engine is no game until it is given one, and then it is the only one that takes such a file.
      const fs::path file = choice.game_dir;
      const auto has_its_ending = [&](const Pack& one) {
        return one.program.own && file.extension() == one.program.own->data;
      };
      const bool is_its_file =
          std::ranges::any_of(known_packs(), has_its_ending) ? has_its_ending(pack) : !pack.program.own;
      const bool fits =
          pack.program.content.empty() || (is_its_file && fs::is_regular_file(file) && !os::is_program(file));
      if (fits && Installation::find(pack, choice.game_dir)) games.insert(pack.id);
    }
    if (games.size() > 1) games.clear();
  }
  return open(addons, choose_pack(games, choice), choice);
}

}  // namespace modproof
