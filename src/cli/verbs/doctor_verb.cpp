#include <algorithm>

#include "cli/common_flags.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "os/files/path_aliases.hpp"
#include "os/system.hpp"
#include "runner/installation/builds.hpp"
#include "runner/installation/doctor.hpp"
#include "runner/installation/wine.hpp"
#include "runner/probe/self_test.hpp"

namespace modproof::cli {
namespace {

struct DoctorOptions {
  GameChoice game;
  bool json = false;
  bool self_test = false;
};

class Examination {
 public:
  explicit Examination(bool prints) : prints_(prints) {}

  Json section(const std::string& title, const std::vector<Finding>& findings) {
    constexpr std::array levels{"ok", "note", "problem"};
    constexpr std::array words{"ok", "note", "PROBLEM"};
    if (prints_) print(title);
    Json list = Json::array();
    for (const auto& [level, name, detail, remedy] : findings) {
      problems_ += level == Finding::Level::problem ? 1 : 0;
      const auto index = static_cast<std::size_t>(level);
      list.push_back({{"name", name}, {"status", levels.at(index)}, {"detail", detail}, {"remedy", remedy}});
      if (!prints_) continue;
      print(fmt::format("  {:<7}  {:<28}  {}", words.at(index), name, detail));
      if (!remedy.empty()) print(fmt::format("{:41}remedy: {}", "", remedy));
    }
    return list;
  }

  // Returns the exit code.
  int conclude(const Json& findings) const {
    Json whole{{"ok", problems_ == 0}};
    whole.update(findings);
    prints_ ? print(problems_ == 0 ? "no problems" : count_of(problems_, "problem")) : print_json(whole);
    return problems_ == 0 ? 0 : exit_failed;
  }

 private:
  std::size_t problems_ = 0;
  bool prints_;
};

// That of the game that is named, such as its Proton; else the user's own.
os::Wine wine_to_test(const GameChoice& choice) {
  if (choice.game.empty() && choice.game_dir.empty()) return wine_for({});
  const Pack pack = Workspace::with_addons({}, choice)->pack;
  return Installation::require(pack, choice.game_dir).wine.value_or(wine_for({}));
}

int test_itself(const DoctorOptions& options) {
  Examination examination(!options.json);
  Json systems = Json::object();
  const std::string own = os::is_windows ? "windows" : "linux";
  if (!options.json) print(fmt::format("modproof {} for {}", MODPROOF_VERSION, own));
  systems[own] = examination.section("a game for " + own, run_self_test(std::nullopt));
  if (!os::is_windows) {
    const os::Wine wine = wine_to_test(options.game);
    const bool is_there = os::is_program(wine.loader) && fs::exists(wine.prefix / "system.reg");
    const Finding absent{Finding::Level::note, "start", "not tried, as there is no Wine with a prefix",
                         "run `wineboot` once, or pass --game with a game that has its Proton"};
    systems["windows"] = examination.section(
        is_there ? "a game for windows, by " + os::PathAliases::of_user().in(wine.loader.string())
                 : "a game for windows",
        is_there ? run_self_test(wine) : std::vector{absent});
  }
  return examination.conclude({{"version", MODPROOF_VERSION}, {"self_test", systems}});
}

int examine(const DoctorOptions& options) {
  if (options.self_test) return test_itself(options);
  std::vector<Pack> packs;
  const std::string& game_dir = options.game.game_dir;
  if (options.game.game.empty() && game_dir.empty() && !Addon::has_manifest(".")) {
    for (Pack& pack : all_packs()) packs.push_back(fitted(std::move(pack), ""));
  } else {
    packs.push_back(Workspace::with_addons({}, options.game)->pack);
  }
  Examination examination(!options.json);
  Json games = Json::array();
  std::size_t installed = 0;
  for (const Pack& pack : packs) {
    Json entry{{"id", pack.id}, {"rows", Json::array()}};
    if (const auto game = Installation::find(pack, game_dir)) {
      if (!pack.rows.empty()) entry["rows"] = examination.section(pack.id + ": rows", examine_rows(pack, *game));
      ++installed;
    }
    std::vector<Finding> findings = examine_game(pack, game_dir);
    // Nobody has every game.
    if (packs.size() > 1 && findings.front().level == Finding::Level::problem) {
      findings.resize(1);
      findings.front().level = Finding::Level::note;
    }
    entry["checks"] = examination.section(pack.id, findings);
    games.push_back(std::move(entry));
  }
  const Json machine = examination.section("machine", examine_machine());
  const int exit_code = examination.conclude({{"machine", machine}, {"games", games}});
  return installed == 0 ? exit_error : exit_code;
}

}  // namespace

void add_doctor(Flags program) {
  const Flags verb =
      program.verb("doctor", "Checks the machine, the game, and each row against the installed build");
  DoctorOptions& options = options_for(verb, examine);
  add_game_flags(verb, options.game);
  verb.flag("--self-test", options.self_test, "Runs a small game of its own, and tells what works on this system");
  verb.flag("--json", options.json, "Prints JSON");
}

}  // namespace modproof::cli
