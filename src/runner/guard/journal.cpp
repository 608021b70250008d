#include "runner/guard/journal.hpp"

#include <algorithm>
#include <chrono>
#include <ranges>
#include <set>
#include <thread>

#include "os/files/fields.hpp"
#include "os/files/files.hpp"
#include "os/files/stamp.hpp"
#include "os/files/territory.hpp"
#include "os/process/process.hpp"
#include "os/system.hpp"
#include "protocol/json.hpp"
#include "protocol/names.hpp"
#include "runner/guard/aside.hpp"
#include "runner/guard/backup.hpp"
#include "runner/guard/bounded_store.hpp"

namespace modproof {

MODPROOF_JSON_FIELDS(Journal::Game, programs, folders, flags)

namespace {

constexpr const char* game_file = "game.json";
constexpr const char* doubt_file = "not-only-ours";

// A game of ours whose keeper was killed takes a moment to die.
constexpr double dying_ms = 2000;

constexpr const char* program_file = "program";
constexpr const char* after_a_test = "found after a test";

std::uint64_t bytes_found_after_tests(const std::string& game) {
  std::uint64_t bytes = 0;
  for (const Backup& backup : list_backups(backups_of(game))) {
    if (backup.reason == after_a_test) bytes += bytes_in(backup.folder);
  }
  return bytes;
}

fs::path unfinished_decoy(const fs::path& program) { return set_aside(program).string() + "-decoy"; }

// A program that is no longer our decoy is an update, and stays.
void put_program_back(const fs::path& program) {
  const os::Territory folder(program.parent_path());
  folder.remove(unfinished_decoy(program));
  if (!fs::exists(set_aside(program))) return;
  const bool is_updated = fs::is_regular_file(program) && !os::is_decoy(program);
  is_updated ? folder.remove(set_aside(program)) : folder.move(set_aside(program), program);
}

// For a journal of version 1, whose entries are backups. There too, an update stays.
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
  if (pack.launch.most_at_once != 1) return facts;
  std::set<std::string> folders{
      (fs::is_directory(game.content) ? game.content : game.program.parent_path()).string()};
  for (const std::string& place : pack.saves.guarded)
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

void Journal::open(const Game& game) const {
  os::make_closed_folder(folder());
  os::replace_file(folder() / game_file, to_text(game));
}

void Journal::move_aside(const fs::path& place, const Names& names, const Names& ours) const {
  Aside::make(next_backup_folder(folder()), place, names, ours);
}

void Journal::replace_program(const fs::path& program, const std::string& decoy) const {
  if (fs::exists(set_aside(program))) {
    throw Error(
        "{} is left from a run with another data folder: run any modproof command with that, or rename it to {}",
        set_aside(program).string(), program.filename().string());
  }
  os::write_fields(folder() / program_file,
                   {program.string(), std::to_string(os::stamp_of(program.parent_path()).modified_ns)});
  os::flush_to_disk(folder());
  const os::Territory games(program.parent_path());
  // A kill must not leave half a decoy, which would pass for an update.
  games.write(unfinished_decoy(program), decoy);
  fs::permissions(unfinished_decoy(program), fs::status(program).permissions());
  games.move(program, set_aside(program));
  games.move(unfinished_decoy(program), program);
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

void Journal::keep_found(const std::vector<Backup::Moved>& found, bool for_good) const {
  if (found.empty()) return;
  const std::vector<Backup> earlier = list_backups(backups_of(game_));
  const Backup kept = Backup::take_moved(next_backup_folder(backups_of(game_)), found,
                                         for_good ? "found in place of your files" : after_a_test);
  const auto is_same = [](const Backup::Place& a, const Backup::Place& b) {
    return a.path == b.path && a.sha256 == b.sha256;
  };
  for (const Backup& twin : earlier) {
    if (twin.reason == after_a_test && std::ranges::equal(twin.places, kept.places, is_same)) twin.remove();
  }
  Names news = os::read_fields(news_file());
  news.insert(news.end(), {kept.folder.string(), for_good ? game().flags : ""});
  os::write_fields(news_file(), news);
}

void Journal::finish(Since since) const {
  if (!fs::exists(folder())) return;
  const os::Uninterrupted to_the_end;
  try {
    const bool for_good = since == Since::unknown || fs::exists(folder() / doubt_file);
    require_no_game();
    std::vector<Aside> asides;
    std::vector<Backup> copies;
    std::vector<Backup::Moved> found;
    const std::vector<fs::path> entries = os::list_folder(folder());
    for (const fs::path& entry : std::views::reverse(entries)) {
      if (!fs::is_directory(entry)) continue;
      if (Backup::is_in(entry)) copies.push_back(Backup::load(entry));
      if (auto aside = Aside::load(entry)) asides.push_back(std::move(*aside));
    }
    const Names program = os::read_fields(folder() / program_file);
    if (program.size() == 2) {
      put_program_back(program[0]);
      os::set_modified(fs::path(program[0]).parent_path(), std::stoll(program[1]));
    }
    for (const Aside& aside : asides) aside.put_back();
    for (const Aside& aside : asides) std::ranges::move(aside.found(!for_good), std::back_inserter(found));
    for (const Backup& entry : copies) {
      for (const fs::path& path : entry.changed()) found.push_back({path, path});
    }
    keep_found(found, for_good || !copies.empty());
    for (const Aside& aside : asides) aside.close();
    for (const Backup& entry : copies) {
      entry.put_back(paths_to_put_back(entry));
      entry.remove();
    }
    os::Territory(folder()).remove();
  } catch (const std::exception& error) {
    throw Error(
        "the files that a run of {} has changed are not put back yet: {}. Any modproof command tries again; "
        "until then, they are safe by the journal in {}",
        game_, os::describe(error), folder().string());
  }
}

std::optional<std::string> Journal::take_news() const {
  const Names news = os::read_fields(news_file());
  if (news.size() < 2) return std::nullopt;
  const os::Uninterrupted to_the_end;
  Names lines;
  Names after_tests;
  for (std::size_t i = 0; i + 1 < news.size(); i += 2) {
    if (news[i + 1].empty()) {
      if (fs::exists(news[i])) after_tests.push_back(news[i]);
      continue;
    }
    lines.push_back(fmt::format(
        "the files that a start of {} had changed are now put back. In case you have played meanwhile, what was "
        "there is kept: `modproof saves restore {} {}` brings those saves back",
        game_, os::quoted_for_shell(news[i]), news[i + 1]));
  }
  if (!after_tests.empty()) {
    lines.push_back(fmt::format(
        "your files are put back. What was saved in their place, by the tests or by anything else, is kept in the "
        "backup {}{}",
        after_tests.back(),
        after_tests.size() > 1 ? fmt::format(" and the {} before it", after_tests.size() - 1) : ""));
  }
  if (const std::uint64_t gib = bytes_found_after_tests(game_) >> 30; gib > 0) {
    lines.push_back(fmt::format(
        "the backups \"{}\" take over {} GiB in {}, and may hold saves of yours: delete those that you do not need",
        after_a_test, gib, backups_of(game_).string()));
  }
  os::Territory(news_file()).discard();
  return lines.empty() ? std::nullopt : std::optional(join(lines, "\n"));
}

}  // namespace modproof
