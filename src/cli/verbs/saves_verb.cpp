#include "cli/common_flags.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "runner/guard/players_saves.hpp"
#include "runner/run/staged_start.hpp"
#include "runner/session/client.hpp"

namespace modproof::cli {
namespace {

struct SavesOptions {
  GameChoice game;
  std::string backups;
  std::string name;
  Patience patience;
  bool json = false;
};

// An engine keeps the saves of all its games side by side, and only a game can tell which are its own.
std::string ask_for_own_saves(const Pack& pack, const Installation& game) {
  if (pack.saves.own.empty() || game.content.empty()) return {};
  const auto reader = [&](const Node& node) { return Environment::read(node, pack); };
  const StartSpec spec{.environment = *read_strictly(Json{{"kind", "boot"}}, reader),
                       .graphics = pack.launch.always_has_graphics};
  const GameSetup setup{pack, game};
  const os::PrivateFolder output;
  try {
    const auto start = StagedStart::make(setup, {.spec = spec, .output = output.path()});
    start->get_ready();
    const Reply reply = Client(start->next_game(false)->address().endpoint).send("call", {pack.saves.own});
    if (!reply.result.is_string()) throw Error(reply.ok ? "it names none" : reply.error);
    for (const fs::path& part : fs::path(display(reply.result)) / "x") {
      if (const auto fault = fault_of_name(part.string())) throw Error(*fault);
    }
    if (display(reply.result).empty()) throw Error("it names none");
    return display(reply.result);
  } catch (const Error& error) {
    throw Error("cannot tell which saves are those of {}, so none are touched: {}", game.content.string(),
                error.what());
  }
}

struct Subject {
  explicit Subject(const SavesOptions& options, bool is_of_one_game = true)
      : workspace(Workspace::with_addons({}, options.game)),
        game(Installation::require(workspace->pack, workspace->game_dir)),
        saves(workspace->pack, game, options.backups,
              is_of_one_game ? ask_for_own_saves(workspace->pack, game) : "") {}

  std::unique_ptr<Workspace> workspace;
  Installation game;
  PlayersSaves saves;
};

Json describe(const std::optional<Backup>& backup) {
  if (!backup) return nullptr;
  Names paths;
  for (const Backup::Place& place : backup->places) paths.push_back(place.path);
  return {{"name", backup->folder.filename().string()},
          {"folder", backup->folder.string()},
          {"created", backup->created},
          {"reason", backup->reason},
          {"paths", paths}};
}

void answer(const SavesOptions& options, const Json& data, const std::string& text) {
  options.json ? print_json(data) : print(text);
}

int back_up(const SavesOptions& options) {
  const Subject subject(options);
  const auto lock =
      GameLock::take_if_needed(subject.workspace->pack, subject.game, "saves backup", options.patience, tell_user);
  const std::optional<Backup> backup = subject.saves.back_up(PlayersSaves::Occasion::on_request);
  const std::string folder = subject.saves.folders().front().string();
  answer(options, describe(backup),
         backup ? fmt::format("{} is backed up in {}", folder, backup->folder.string())
                : fmt::format("there are no saves to back up: {} does not exist", folder));
  return 0;
}

int restore(const SavesOptions& options) {
  const Subject subject(options);
  if (const Pack& pack = subject.workspace->pack; !pack.saves.own.empty() && subject.game.content.empty())
    throw Error("a restore is of one game's saves: pass --game-dir with {}", pack.program.content);
  const Backup backup = subject.saves.find(options.name);
  // Whatever the pack allows: a running game would write its own state over the restored one.
  const GameLock lock(subject.workspace->pack, subject.game, "saves restore", options.patience, tell_user);
  const std::optional<Backup> replaced = subject.saves.restore(backup);
  const std::string name = backup.folder.filename().string();
  for (const Backup::Place& place : backup.places) {
    if (subject.saves.covers(place.path)) continue;
    tell_user(fmt::format(
        "{} is not among the saves, and is left as it is; the backup's copy, if there was anything to copy, is {}",
        place.path, place.copy.string()));
  }
  answer(options, {{"restored", describe(backup)}, {"replaced", describe(replaced)}},
         replaced ? fmt::format(
                        "restored {}. What was there before is kept: `modproof saves restore {} {}` brings it back",
                        name, os::quoted_for_shell(replaced->folder), subject.game.flags(subject.workspace->pack))
                  : fmt::format("the saves are as in {} already", name));
  return 0;
}

int list_saves(const SavesOptions& options) {
  Json all = Json::array();
  Names lines;
  for (const Backup& backup : Subject(options, false).saves.backups()) {
    all.push_back(describe(backup));
    lines.push_back(fmt::format("{}  {}", backup.folder.filename().string(), backup.reason));
  }
  answer(options, all, lines.empty() ? "there is no backup yet" : join(lines, "\n"));
  return 0;
}

SavesOptions& add_verb(Flags verb, int (*run)(const SavesOptions&)) {
  SavesOptions& options = options_for(verb, run);
  add_game_flags(verb, options.game);
  verb.text("--backups", "DIR", options.backups, "Where backups are kept (default: backups/ in the data folder)");
  verb.flag("--json", options.json, "Prints JSON");
  if (run != list_saves) add_lock_flags(verb, options.patience, "0");
  return options;
}

}  // namespace

void add_saves(Flags program) {
  const Flags group = program.group("saves", "Your own saves");
  add_verb(group.verb("backup", "Copies them"), back_up);
  add_verb(group.verb("list", "Lists the backups"), list_saves);
  const Flags verb = group.verb("restore", "Puts a backup in their place, after making one of them");
  verb.text("backup", "NAME", add_verb(verb, restore).name,
            "Its name or folder (default: the latest that was asked for)");
}

}  // namespace modproof::cli
