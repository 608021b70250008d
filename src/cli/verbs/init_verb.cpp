#include "cli/common_flags.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "cli/workflows.hpp"
#include "os/files/files.hpp"
#include "runner/suite/discovery.hpp"
#include "runner/suite/first_tests.hpp"
#include "runner/suite/schema.hpp"
#include "runner/suite/suite_text.hpp"

namespace modproof::cli {
namespace {

struct InitOptions {
  std::string folder = ".";
  GameChoice game;
  std::string service = "github";
  std::string repository = MODPROOF_REPOSITORY;
};

Json general_test(const Pack& pack) {
  if (!pack.addons.first_test.is_null()) return pack.addons.first_test;
  if (find_named(pack.vocabulary.environments, "boot") == nullptr)
    throw Error("the {} pack has no `boot` to start a first test from: give it addons.first_test", pack.id);
  return Json::parse(
      R"({"id": "loads_and_runs", "env": {"kind": "boot"}, "steps": [{"wait": {"ms": 1000}}], "assert": [{"no_crash": true}]})");
}

// Nothing unless its steps are as plain as those of the packs' own first tests.
std::optional<std::string> first_script_text(const Json& test) {
  std::string body;
  for (const Json& step : test.value("steps", Json::array())) {
    Names words;
    for (const Json& argument : step.value("args", Json::array())) words.push_back(", " + to_text(argument));
    if (step.contains("wait") && step["wait"].contains("ms")) {
      body += fmt::format("  t.ms({})\n", to_text(step["wait"]["ms"]));
    } else if (step.contains("command") && join(words).find_first_of("[{\\") == std::string::npos) {
      body += fmt::format("  t.command({}{})\n", to_text(step["command"]), join(words, ""));
    } else {
      return std::nullopt;
    }
  }
  if (body.empty() ||
      test.value("assert", Json::parse(R"([{"no_crash": true}])")) != Json::parse(R"([{"no_crash": true}])"))
    return std::nullopt;
  return fmt::format(
      "-- This runs in the game, so it can call whatever the game and the mod define. An error of the mod's fails "
      "it.\n"
      "-- Go on with checks such as t.equal(actual, expected).\n"
      "modproof.test({}, function(t)\n{}end)\n",
      to_text(test.value("id", "first")), body);
}

// The folder itself if it is in none.
fs::path top_of_repository(const fs::path& folder) {
  fs::path top = folder;
  while (top.has_relative_path() && !fs::exists(top / ".git")) top = top.parent_path();
  return top.has_relative_path() ? top : folder;
}

// From the addon's folder if a clone has it there too: it is in that folder or its repository, or was named so.
std::string path_for_manifest(const fs::path& given, const fs::path& addon) {
  const fs::path place = os::normal_path(given);
  const bool travels = given.is_relative() || os::is_within(place, top_of_repository(addon));
  return (travels ? place.lexically_proximate(addon) : place).generic_string();
}

// What the pack has in init/<name>/ for an addon with a file of that name.
std::map<fs::path, std::string> files_from_pack(const Addon& addon, const Pack& pack) {
  std::string id = addon.id;
  for (char& letter : id)
    letter = std::isalnum(static_cast<unsigned char>(letter)) != 0 ? static_cast<char>(std::tolower(letter)) : '_';
  std::map<fs::path, std::string> files;
  for (const fs::path& set : os::list_folder(pack.folder / "init")) {
    if (!fs::exists(addon.folder / set.filename())) continue;
    for (const fs::path& file : os::list_files(set)) files[file] = expand(os::read_file(set / file), {{"id", id}});
  }
  return files;
}

int initialise(const InitOptions& options) {
  const fs::path folder = options.folder;
  if (!fs::is_directory(folder)) throw Error("{} is no folder: name that of your mod", options.folder);
  const auto is_for_it = [&](const Pack& pack) { return is_plainly_for(folder, pack, options.game.game_dir); };
  const std::vector<Pack> packs = all_packs();
  const auto marked =
      std::ranges::count_if(packs, [&](const Pack& pack) { return Addon::whole_kind(folder, pack) != nullptr; });
  const auto games = marked > 0 ? marked : std::ranges::count_if(packs, is_for_it);
  if (options.game.game.empty() && games != 1 && !Addon::has_manifest(folder)) {
    throw Error("the files in {} do not tell which game it is for: pass --game (`modproof game list` shows them)",
                options.folder);
  }
  const std::unique_ptr<Workspace> workspace = Workspace::with_addons({options.folder}, options.game);
  const Pack& pack = workspace->pack;
  const Addon& addon = *workspace->catalog.find(workspace->addon_ids.at(0));
  if (!pack.program.content.empty() && workspace->game_dir.empty())
    throw Error("{} needs a game to run: pass --game-dir with {}", pack.name, pack.program.content);
  const std::string repository = options.repository.empty() ? unknown_repository : options.repository;
  const std::optional<Workflow> workflow = make_workflow(options.service, repository, pack, addon.id);
  std::vector<Json> tests = tests_of_things(addon, pack);
  // A clone may have another name than the one that such a test has in it, and GitLab chooses that name.
  const bool needs_its_id = (!tests.empty() || options.service == "gitlab") && addon.goes_whole_as(pack) != nullptr;
  const bool is_in_lua = pack.lua && tests.empty() && !fs::exists(folder / "tests/first.test.json");
  if (tests.empty()) tests.push_back(general_test(pack));
  const std::optional<std::string> script = is_in_lua ? first_script_text(tests[0]) : std::nullopt;
  const std::string suite =
      suite_text({{"$schema", "suite.schema.json"}, {"schema", 1}, {"suite", addon.id}}, tests);

  const bool is_game =
      !workspace->game_dir.empty() && os::is_within(os::normal_path(workspace->game_dir), addon.folder);
  print(fmt::format("{} is {} for {}.", addon.id, is_game ? "a game" : "an addon", pack.name));
  const auto offer = [&](const fs::path& name, const std::string& content) {
    const bool exists = fs::exists(fs::symlink_status(folder / name));
    if (!exists) os::write_file(folder / name, content);
    print(fmt::format("  {} {}", exists ? "kept " : "wrote", name.generic_string()));
  };
  if (!Addon::has_manifest(folder) &&
      (games != 1 || needs_its_id || !options.game.game.empty() || !workspace->game_dir.empty())) {
    Json manifest{
        {"id", addon.id},
        {"game", shipped_packs(tools_folder()).contains(options.game.game) || options.game.game.empty()
                     ? pack.id
                     : (fs::path(path_for_manifest(options.game.game, addon.folder)) / "").generic_string()}};
    if (!workspace->game_dir.empty()) manifest["game_dir"] = path_for_manifest(workspace->game_dir, addon.folder);
    offer("modproof.json", to_text(manifest, 2) + "\n");
  }
  for (const auto& [file, content] : files_from_pack(addon, pack)) offer(file, content);
  offer(script ? "tests/first.test.lua" : "tests/first.test.json", script.value_or(suite));
  if (pack.lua) offer("tests/modproof.meta.lua", shipped_schema("modproof.meta.lua"));
  offer("tests/suite.schema.json", to_text(suite_schema(pack), 1) + "\n");
  if (workflow) {
    const bool is_new = !fs::exists(folder / workflow->file);
    offer(workflow->file, workflow->text);
    if (options.repository != unknown_repository &&
        os::read_file(folder / workflow->file).find(unknown_repository) != std::string::npos)
      print(fmt::format("        In it, replace {} with {}.", unknown_repository,
                        options.repository.empty() ? "the repository that you have modproof from" : repository));
    if (const fs::path top = top_of_repository(addon.folder); top != addon.folder)
      print(fmt::format(
          "        CI reads it only at the repository's top: move it to {}, and add {} to the path that is tested.",
          top.string(), addon.folder.lexically_relative(top).generic_string()));
    if (is_new && !workspace->game_dir.empty() && !is_game)
      print(fmt::format("        CI needs {} too: if Debian has it, name its package there.", workspace->game_dir));
  } else {
    print("  no CI workflow, as the game cannot be installed from Debian");
  }
  print("Run it: modproof run " + os::quoted_for_shell(folder));
  if (pack.has_our_host()) print("Then let it look for faults: modproof explore " + os::quoted_for_shell(folder));
  return 0;
}

}  // namespace

void add_init(Flags program) {
  const Flags verb = program.verb("init", "Gives a mod a first test and a CI workflow; overwrites nothing");
  InitOptions& options = options_for(verb, initialise);
  verb.text("folder", "DIR", options.folder, "The mod's folder (default: .)");
  verb.text("--ci", "SERVICE", options.service, "The workflow to write: github (default), gitlab or forgejo");
  verb.text("--repository", "OWNER/NAME", options.repository,
            "Where that gets modproof (default: where yours was cloned from)");
  add_game_flags(verb, options.game);
}

}  // namespace modproof::cli
