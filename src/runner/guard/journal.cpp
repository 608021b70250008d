#include "runner/guard/journal.hpp"

#include <algorithm>
#include <chrono>
#include <ranges>
#include <set>
#include <thread>

#include "os/files.hpp"
#include "os/process.hpp"
#include "os/system.hpp"
#include "os/territory.hpp"
#include "protocol/json.hpp"
#include "protocol/names.hpp"
#include "runner/guard/backup.hpp"

namespace modproof {

MODPROOF_JSON_FIELDS(Journal::Game, programs, folders, flags)

namespace {

constexpr const char* game_file = "game.json";
constexpr const char* doubt_file = "not-only-ours";

// A game of ours whose keeper was killed takes a moment to die.
constexpr double dying_ms = 2000;

// Where a path is missing, what must be undone is the first folder that is made on the way to it.
fs::path first_to_change(fs::path path) {
  while (!fs::exists(fs::symlink_status(path.parent_path()))) path = path.parent_path();
  return path;
}

std::vector<fs::path> outermost(std::vector<fs::path> paths) {
  std::ranges::sort(paths);
  std::vector<fs::path> outer;
  for (const fs::path& path : paths) {
    if (outer.empty() || !os::is_within(path, outer.back())) outer.push_back(path);
  }
  return outer;
}

// A program that is no longer our decoy is an update, and stays.
std::vector<fs::path> paths_to_put_back(const Backup& backup) {
  std::vector<fs::path> paths;
  for (const Backup::Place& place : backup.places) {
    const bool had_decoy =
        std::ranges::count(backup.places, set_aside(place.path).string(), &Backup::Place::path) > 0;
    if (!had_decoy || !fs::is_regular_file(place.path) || os::is_decoy(place.path)) paths.emplace_back(place.path);
  }
  return paths;
}

}  // namespace

Journal::Game Journal::Game::of(const Pack& pack, const Installation& game) {
  Game facts{.flags = game.flags(pack)};
  for (const fs::path& program : game.programs(pack)) facts.programs.push_back(program.string());
  if (pack.most_at_once != 1) return facts;
  std::set<std::string> folders{
      (fs::is_directory(game.content) ? game.content : game.program.parent_path()).string()};
  for (const std::string& place : pack.guarded)
    folders.insert(os::normal_path(expand(place, game.folders)).string());
  facts.folders.assign(folders.begin(), folders.end());
  return facts;
}

Journal::Game Journal::game() const {
  const fs::path file = folder() / game_file;
  // A power cut can leave it empty, but only before the first change.
  const std::string text = fs::exists(file) ? os::read_file(file) : "";
  return Json::accept(text) ? Json::parse(text).get<Game>() : Game();
}

void Journal::doubt() const { os::write_file(folder() / doubt_file, ""); }

fs::path Journal::folder_of(const std::string& game) { return os::data_folder() / "games" / game; }

Names Journal::games() {
  Names ids;
  for (const fs::path& folder : os::list_folder(folder_of(""))) {
    if (!os::list_folder(folder).empty()) ids.push_back(folder.filename().string());
  }
  return ids;
}

void Journal::guard(const std::vector<fs::path>& paths, const Game& game) const {
  std::vector<fs::path> places;
  std::ranges::transform(paths, std::back_inserter(places), first_to_change);
  places = outermost(places);
  // What an earlier entry covers comes back with that.
  for (const Backup& entry : list_backups(folder())) {
    for (const Backup::Place& covered : entry.places) {
      std::erase_if(places, [&](const fs::path& path) { return os::is_within(path, covered.path); });
    }
  }
  if (places.empty()) return;
  os::replace_file(folder() / game_file, to_text(game));
  Backup::take(next_backup_folder(folder()), places, "before a test");
}

void Journal::require_no_game() const {
  const double deadline_ms = os::real_ms() + dying_ms;
  for (const std::string& program : game().programs) {
    while (const auto process = os::find_process_of(program)) {
      if (os::real_ms() > deadline_ms) {
        doubt();
        throw Error("the game is running as process {}: close it", *process);
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
  }
}

std::optional<std::string> Journal::finish(Since since) const {
  std::optional<std::string> news;
  try {
    std::vector<Backup> entries;
    for (const fs::path& entry : os::list_folder(folder())) {
      if (fs::is_directory(entry) && Backup::is_in(entry)) entries.push_back(Backup::load(entry));
    }
    if (!entries.empty()) require_no_game();
    std::vector<fs::path> changed;
    if (since == Since::unknown || fs::exists(folder() / doubt_file)) {
      for (const Backup& entry : entries) std::ranges::move(entry.changed(), std::back_inserter(changed));
    }
    if (!changed.empty()) {
      const Backup kept =
          Backup::take(next_backup_folder(backups_of(game_)), outermost(changed), "found in place of your files");
      news = fmt::format(
          "a run of {} was cut short, and the files that it had changed are now put back. In case you have "
          "played since, what was there is kept: `modproof saves restore {} {}` brings those saves back",
          game_, os::quoted_for_shell(kept.folder), game().flags);
    }
    for (const Backup& entry : std::views::reverse(entries)) {
      entry.put_back(paths_to_put_back(entry));
      entry.remove();
    }
    os::Territory(folder()).remove();
  } catch (const std::exception& error) {
    throw Error(
        "the files that a run of {} has changed are not put back yet: {}. Any modproof command tries again; "
        "until then, they are safe in {}",
        game_, error.what(), folder().string());
  }
  return news;
}

}  // namespace modproof
