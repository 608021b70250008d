#include "cli/common_flags.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "cli/workflows.hpp"
#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "runner/probe/probe.hpp"

namespace modproof::cli {
namespace {

struct GameOptions {
  bool json = false;
};

struct PackagesOptions {
  Names paths;
  GameChoice game{.ignores_locks = true};
  std::string version;
};

struct NewOptions {
  std::string program;
  std::string out;
  Names arguments;
  std::string sample;
  bool json = false;
};

constexpr const char* first_suite = R"({{
  "schema": 1,
  "suite": "{}",
  "tests": [
    {{
      "id": "boots",
      "env": {{ "kind": "boot" }},{}
      "steps": [{{ "wait": {{ "ms": 3000 }} }}, {{ "capture": "before" }}, {{ "key": {{ "press": "enter" }} }}, {{ "wait": {{ "ms": 1000 }} }}, {{ "capture": "after" }}],
      "assert": [{{ "no_crash": true }}]
    }}
  ]
}}
)";

int make_pack(const NewOptions& options) {
  const fs::path out = options.out;
  const fs::path suite = out / "first.test.json";
  for (const fs::path& file : {out / "game.json", suite}) {
    if (fs::exists(fs::symlink_status(file)))
      throw Error("{} exists, and is left alone: choose another --out", file.string());
  }
  if (!options.sample.empty() && !fs::is_directory(options.sample))
    throw Error("--addon {}: there is no such folder", options.sample);
  const fs::path program = find_probeable(options.program);
  const os::PrivateFolder scratch;
  const Probe probe = probe_game(program, options.arguments, options.sample, scratch.path(),
                                 [](const std::string& what) { print_aside("trying it " + what); });
  os::write_file(out / "game.json", to_text(probe.pack, 2) + "\n");
  const auto from_out = [&] {
    return to_text(os::normal_path(options.sample).lexically_proximate(os::normal_path(out)).generic_string());
  };
  os::write_file(suite, fmt::format(first_suite, display(probe.pack["id"]),
                                    options.sample.empty()
                                        ? ""
                                        : fmt::format("\n      \"addons\": [{{ \"path\": {} }}],", from_out())));
  if (options.json) {
    print_json({{"id", probe.pack["id"]},
                {"pack", out.string()},
                {"suite", suite.string()},
                {"findings", probe.findings}});
    return 0;
  }
  for (const auto& finding : probe.findings.items())
    print(fmt::format("  {:<10} {}", finding.key(), display(finding.value())));
  print(fmt::format("Wrote the pack. Try it: modproof run {} --game {}", suite.string(), (out / "").string()));
  return 0;
}

int list_packages(const PackagesOptions& options) {
  const Pack pack = options.game.game.empty() ? Workspace::with_any(options.paths, options.game)->pack
                                              : find_pack(options.game.game);
  print(join(packages_for(pack, options.version), " "));
  return 0;
}

int list_games(const GameOptions& options) {
  Json games = Json::array();
  for (const Pack& pack : all_packs()) {
    const std::optional<Installation> game = Installation::find(pack, "");
    games.push_back({{"id", pack.id},
                     {"name", pack.name},
                     {"installed", game.has_value()},
                     {"program", game ? Json(game->program.string()) : Json()},
                     {"version", game ? Json(game->bindings.version()) : Json()},
                     {"pack", pack.folder.string()},
                     {"environments", names_of(pack.vocabulary.environments)},
                     {"steps", names_of(pack.vocabulary.steps)},
                     {"values", names_of(pack.vocabulary.values)},
                     {"events", names_of(pack.vocabulary.events)}});
    if (options.json) continue;
    print(fmt::format("{}  {}  {}", pack.id, pack.name,
                      game ? game->describe() : fmt::format("not installed ({})", pack.program.how_to_get)));
  }
  if (options.json) print_json(games);
  return 0;
}

}  // namespace

void add_game(Flags program) {
  const Flags group = program.group("game", "The games that modproof knows");
  const Flags new_verb = group.verb("new", "Tries an unknown game in the sandbox, and writes a pack for it");
  NewOptions& options = options_for(new_verb, make_pack);
  new_verb.required("executable", "FILE", options.program, "The game's program");
  new_verb.required("--out", "DIR", options.out, "Where the pack goes");
  new_verb.text("--addon", "DIR", options.sample,
                "A small mod that works, by which to learn where the game takes mods");
  new_verb.list("--arg", "WORD", options.arguments, "An argument for the game, as in --arg=--windowed");
  new_verb.flag("--json", options.json, "Prints JSON");

  const Flags packages_verb = group.verb("packages", "Names Debian's packages of an addon's game, for CI");
  PackagesOptions& packages = options_for(packages_verb, list_packages);
  packages_verb.list("paths", "PATH", packages.paths, "The addon (default: .)");
  packages_verb.text("--version", "VERSION", packages.version, "Fails unless this system's packages have that one");
  add_game_flags(packages_verb, packages.game);

  const Flags verb = group.verb("list", "Lists the game packs");
  verb.flag("--json", options_for(verb, list_games).json, "Prints JSON");
}

}  // namespace modproof::cli
