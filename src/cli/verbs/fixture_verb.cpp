#include <algorithm>

#include "cli/common_flags.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "os/calendar.hpp"
#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "os/sha256.hpp"
#include "runner/fixture/kept_saves.hpp"
#include "runner/fixture/saves_layer.hpp"
#include "runner/report/run_folder.hpp"

namespace modproof::cli {
namespace {

struct FixtureOptions {
  std::string name;
  std::string store;
  std::string run;
  std::string id;
  std::string from;
  std::string description;
  GameChoice game;
  bool json = false;
};

KeptSaves choose_saves(const FixtureOptions& options) {
  const std::optional<fs::path> run = options.run.empty() ? last_run() : find_run(options.run);
  if (!run)
    throw Error("there is no run from this folder to capture from: run a test that saves, or pass --run or --from");
  const std::vector<KeptSaves> all = KeptSaves::list(*run);
  if (all.empty()) throw Error("no test of the run {} changed the saves: add a step that saves", run->string());
  Names ids;
  for (const KeptSaves& kept : all) {
    if (options.id == kept.id || options.id == kept.suite + "/" + kept.id) return kept;
    ids.push_back(kept.id);
  }
  if (!options.id.empty())
    throw Error("of the tests that changed the saves: {}", unknown_name("id", options.id, ids));
  if (all.size() > 1) {
    print_aside(fmt::format("note: several tests changed the saves ({}); this is the last, and --id picks another",
                            join(ids)));
  }
  return all.back();
}

// The game matters to a fixture only for a note, so it is fine not to know it.
std::optional<Installation> game_if_known(const GameChoice& choice) {
  try {
    return Installation::find(Workspace::with_addons({}, choice)->pack, choice.game_dir);
  } catch (const Error&) {
    if (!choice.game.empty()) throw;
    return std::nullopt;
  }
}

Json summary(const Fixture& fixture) {
  return {{"name", fixture.name},       {"folder", fixture.folder.string()}, {"description", fixture.description},
          {"created", fixture.created}, {"addons", fixture.addons},          {"files", fixture.files.size()}};
}

// Where the game is not named, what any pack calls private is.
std::vector<PrivateData> private_data_of(const GameChoice& choice) {
  if (!choice.game.empty()) return find_pack(choice.game).saves.private_data;
  std::vector<PrivateData> rules;
  for (const Pack& pack : all_packs())
    rules.insert(rules.end(), pack.saves.private_data.begin(), pack.saves.private_data.end());
  return rules;
}

void capture_kept(const KeptSaves& kept, const GameChoice& choice, Fixture& fixture,
                  std::optional<Privacy>& privacy) {
  const os::PrivateFolder whole;
  // A layer has been through its own pack's rules.
  privacy.emplace(fs::exists(kept.layer() / "layer.json") ? std::vector<PrivateData>() : private_data_of(choice));
  for (const std::string& secret : SavesLayer::rebuild(kept.layer(), whole.path())) privacy->note(secret);
  fixture.capture(whole.path() / "save", whole.path() / "storage", *privacy, true);
}

int capture(const FixtureOptions& options) {
  if (!options.from.empty() && !(options.run + options.id).empty())
    throw Error("give either --from, or --run and --id");
  if (!os::stays_inside(options.name))
    throw Error("the name \"{}\" leads out of the store: use --store for that", options.name);
  Fixture fixture{.folder = (Fixture::store(options.store) / options.name / "").parent_path(),
                  .description = options.description,
                  .created = utc_timestamp()};
  fixture.name = fixture.folder.filename().string();
  const fs::path source = options.from;
  std::optional<KeptSaves> kept;
  fs::path program;
  if (options.from.empty()) {
    kept = choose_saves(options);
    if (!kept->passed) print_aside(fmt::format("warning: these are the saves of {}, which did not pass", kept->id));
    program = kept->program;
    fixture.program_version = kept->version;
    fixture.addons = kept->addons;
    fixture.holds = Json::array({fmt::format("the saves after {}/{} ({})", kept->suite, kept->id, kept->env)});
  } else {
    if (!fs::is_directory(source)) throw Error("--from {}: there is no such folder", options.from);
    if (const Names damage = fs::exists(source / "fixture.json") ? Fixture::load(source).damage() : Names();
        !damage.empty()) {
      throw Error("--from {} is a damaged fixture: {}; to take it as it is, name its save/ folder", options.from,
                  join(damage, "; "));
    }
    if (const auto game = game_if_known(options.game)) {
      program = game->program;
      fixture.program_version = game->bindings.version();
    }
    fixture.holds = Json::array({"a copy of a save folder"});
    if (fs::exists(source / "origin.json")) kept = KeptSaves::load(source);
  }
  if (fs::is_regular_file(program)) fixture.program_sha256 = os::sha256_of_file(program);
  std::optional<Privacy> privacy;
  if (kept) {
    capture_kept(*kept, options.game, fixture, privacy);
  } else {
    const bool has_parts = fs::exists(source / "fixture.json");
    fixture.capture(has_parts ? source / "save" : source, has_parts ? source / "storage" : fs::path(),
                    privacy.emplace(private_data_of(options.game)), false);
  }
  for (const std::string& secret : privacy->left_out()) print_aside("note: left out as private: " + secret);

  if (options.json) {
    Json entry = summary(fixture);
    entry["left_out"] = privacy->left_out();
    print_json(entry);
  } else {
    print(fmt::format("captured {} in {}", count_of(fixture.files.size(), "file"), fixture.folder.string()));
  }
  return 0;
}

int list(const FixtureOptions& options) {
  const fs::path store = Fixture::store(options.store);
  Json entries = Json::array();
  for (const fs::path& file : os::list_files(store)) {
    const std::string name = file.parent_path().generic_string();
    if (file.filename() != "fixture.json" || name.empty() || name.starts_with('.')) continue;
    try {
      entries.push_back(summary(Fixture::load(store / name)));
    } catch (const Error&) {
      entries.push_back(
          {{"folder", (store / name).string()}, {"created", ""}, {"description", "invalid: see fixture check"}});
    }
    Json& entry = entries.back();
    entry["name"] = name;
    if (!options.json)
      print(fmt::format("{:<28}  {:<20}  {}", name, display(entry["created"]), display(entry["description"])));
  }
  if (options.json) print_json(entries);
  if (!options.json && entries.empty()) print(fmt::format("there is no fixture in {}", store.string()));
  return 0;
}

int check(const FixtureOptions& options) {
  const fs::path store = Fixture::store(options.store);
  const std::optional<fs::path> folder = fs::exists(fs::path(options.name) / "fixture.json")
                                             ? options.name
                                             : Fixture::find(options.name, {store, "tests"});
  if (!folder) throw Error("there is no fixture {} here or in {}", options.name, store.string());
  const Fixture fixture = Fixture::load(*folder);
  const Names damage = fixture.damage();
  const auto game = game_if_known(options.game);
  const auto note = game ? fixture.build_note(game->program, game->bindings.version()) : std::nullopt;
  if (options.json) {
    Json entry = summary(fixture);
    entry.update({{"ok", damage.empty()}, {"errors", damage}, {"notes", note ? Names{*note} : Names()}});
    print_json(entry);
  } else {
    for (const std::string& problem : damage) print("error: " + problem);
    if (note) print("note: " + *note);
    print(fmt::format("{}: {}", fixture.name,
                      damage.empty() ? count_of(fixture.files.size(), "file") + ", all intact" : "damaged"));
  }
  return damage.empty() ? 0 : exit_failed;
}

FixtureOptions& add_verb(Flags verb, int (*run)(const FixtureOptions&)) {
  FixtureOptions& options = options_for(verb, run);
  if (run != list) verb.required("name", "NAME", options.name, "The fixture's name");
  verb.text("--store", "DIR", options.store,
            "The fixture store (default: MODPROOF_FIXTURES, or in the data folder)");
  add_game_flags(verb, options.game);
  verb.flag("--json", options.json, "Prints JSON");
  return options;
}

}  // namespace

void add_fixture(Flags program) {
  const Flags group = program.group("fixture", "Saved games in a known state");
  const Flags verb = group.verb("capture", "Makes a fixture of the saves of a run, or of a folder");
  FixtureOptions& options = add_verb(verb, capture);
  verb.text("--run", "RUN", options.run, "The run's folder or name (default: the last run)");
  verb.text("--id", "TEST", options.id, "The test whose saves to take");
  verb.text("--from", "DIR", options.from, "A save folder to copy instead");
  verb.text("--description", "TEXT", options.description, "What it is for");
  add_verb(group.verb("list", "Lists the fixtures in the store"), list);
  add_verb(group.verb("check", "Checks a fixture's files against its fixture.json"), check);
}

}  // namespace modproof::cli
