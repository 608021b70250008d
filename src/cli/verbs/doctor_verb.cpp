#include <algorithm>

#include "cli/common_flags.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "runner/installation/builds.hpp"
#include "runner/installation/doctor.hpp"

namespace modproof::cli {
namespace {

struct DoctorOptions {
  GameChoice game;
  bool json = false;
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
      problems += level == Finding::Level::problem ? 1 : 0;
      const auto index = static_cast<std::size_t>(level);
      list.push_back({{"name", name}, {"status", levels.at(index)}, {"detail", detail}, {"remedy", remedy}});
      if (!prints_) continue;
      print(fmt::format("  {:<7}  {:<28}  {}", words.at(index), name, detail));
      if (!remedy.empty()) print(fmt::format("{:41}remedy: {}", "", remedy));
    }
    return list;
  }

  std::size_t problems = 0;

 private:
  bool prints_;
};

int examine(const DoctorOptions& options) {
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
  if (options.json) {
    print_json({{"ok", examination.problems == 0}, {"machine", machine}, {"games", games}});
  } else {
    print(examination.problems == 0 ? "no problems" : count_of(examination.problems, "problem"));
  }
  if (installed == 0) return exit_error;
  return examination.problems == 0 ? 0 : exit_failed;
}

}  // namespace

void add_doctor(Flags program) {
  const Flags verb =
      program.verb("doctor", "Checks the machine, the game, and each row against the installed build");
  DoctorOptions& options = options_for(verb, examine);
  add_game_flags(verb, options.game);
  verb.flag("--json", options.json, "Prints JSON");
}

}  // namespace modproof::cli
