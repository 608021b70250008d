#include "runner/guard/game_lock.hpp"

#include <thread>

#include "os/calendar.hpp"
#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "os/files/territory.hpp"
#include "os/system.hpp"
#include "runner/guard/journal.hpp"

namespace modproof {
namespace {

// For a holder that is on its way out, and only has files to put back.
constexpr double leaving_ms = 120'000;

struct Holder {
  os::ProcessId id;
  std::string purpose;
  std::string folder;
  std::string since;
};
MODPROOF_JSON_FIELDS(Holder, id.process, id.started, purpose, folder, since)

fs::path holder_file(const fs::path& folder) { return folder / "holder.json"; }

// The file only tells who it is: the lock itself is the system's.
std::optional<Holder> living_holder(const fs::path& folder) {
  try {
    Holder holder = Json::parse(os::read_file(holder_file(folder))).get<Holder>();
    if (os::is_running(holder.id)) return holder;
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it has yet to sign, or has just left
  }
  return std::nullopt;
}

void pause() {
  if (os::interrupted()) throw Interrupted();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

// False if somebody else has one of them.
bool lock_all(const Names& folders, std::vector<os::FolderLock>& locks) {
  for (const std::string& folder : folders) {
    os::FolderLock lock(folder);
    if (lock.is_contested()) return false;
    if (lock.is_held()) locks.push_back(std::move(lock));
  }
  return true;
}

class Waiter {
 public:
  Waiter(const Pack& pack, Patience patience, const Tell& tell) : pack_(pack), patience_(patience), tell_(tell) {}

  std::vector<os::FolderLock> take(const fs::path& folder, const Journal::Game& game) {
    os::make_closed_folder(folder);
    for (;; pause()) {
      std::vector<os::FolderLock> locks{os::FolderLock(folder)};
      if (locks[0].is_contested()) {
        deal_with(living_holder(folder));
      } else if (!locks[0].is_held()) {
        throw Error("{} cannot be locked: set MODPROOF_DATA_DIR to a folder on a local disk", folder.string());
      } else if (!lock_all(game.folders, locks)) {
        wait_for("a modproof with another data folder or pack", "stop that");
      } else if (const auto process = find_process(game.programs)) {
        wait_for(fmt::format("process {}, which this modproof did not start, and leaves alone", *process),
                 "close the game");
      } else {
        return locks;
      }
    }
  }

 private:
  static std::optional<int> find_process(const Names& programs) {
    for (const std::string& program : programs) {
      if (const auto process = os::find_process_of(program)) return process;
    }
    return std::nullopt;
  }

  void deal_with(const std::optional<Holder>& holder) {
    if (holder && patience_.take_over && asked_ == 0) {
      tell_(fmt::format("asking `modproof {}` (process {}) to stop and put things back", holder->purpose,
                        holder->id.process));
      os::ask_to_end(holder->id);
      asked_ = holder->id.process;
    }
    const bool is_leaving = !holder || holder->id.process == asked_;
    if (is_leaving && os::waking_ms() < begun_ms_ + leaving_ms) return;
    wait_for(holder ? fmt::format("`modproof {}` in {} (process {}, since {})", holder->purpose, holder->folder,
                                  holder->id.process, holder->since)
                    : "a modproof that is putting files back",
             "pass --take-over");
  }

  void wait_for(const std::string& user, const char* remedy) {
    if (os::waking_ms() >= begun_ms_ + patience_.wait_s * 1000) {
      throw Busy("{} is in use by {}: {}, or wait longer with --wait", pack_.name, user, remedy);
    }
    if (std::exchange(told_, user) != user) {
      tell_(fmt::format("{} is in use by {}; waiting up to {}", pack_.name, user,
                        format_duration(patience_.wait_s * 1000)));
    }
  }

  const Pack& pack_;
  Patience patience_;
  const Tell& tell_;
  double begun_ms_ = os::waking_ms();
  int asked_ = 0;
  std::string told_;
};

void clear_up_after(const std::string& game, const Tell& tell) {
  const fs::path folder = Journal::folder_of(game);
  constexpr double letting_go_ms = 200;
  std::optional<double> refused_ms;
  // The keeper of a killed run may still be at it.
  for (const double begun_ms = os::waking_ms(); !living_holder(folder) && os::waking_ms() < begun_ms + leaving_ms;
       pause()) {
    const os::FolderLock lock(folder);
    if (lock.is_contested()) continue;
    std::vector<os::FolderLock> in_place;
    if (!lock.is_held()) return;
    if (!lock_all(Journal(game).game().folders, in_place)) {
      // A dying process lets go of one lock after the other.
      if (!refused_ms) refused_ms = os::waking_ms();
      if (os::waking_ms() < *refused_ms + letting_go_ms) continue;
      throw Error("the files that a run of {} has changed are not put back yet: another modproof has the game",
                  game);
    }
    os::PrivateFolder::sweep();  // as what the game has started may still write to its files
    Journal(game).finish(Journal::Since::unknown);
    if (const auto news = Journal(game).take_news()) tell(*news);
    for (const fs::path& claim : os::list_folder(folder)) os::Territory(claim).discard();
    return;
  }
}

}  // namespace

GameLock::GameLock(const Pack& pack, const Installation& game, std::string purpose, Patience patience,
                   const Tell& tell)
    : folder_(Journal::folder_of(pack.id)),
      purpose_(std::move(purpose)),
      locks_(Waiter(pack, patience, tell).take(folder_, Journal::Game::of(pack, game))) {
  const Journal journal(pack.id);
  journal.finish(Journal::Since::unknown);
  if (const auto news = journal.take_news()) tell(*news);
  sign(os::this_process());
}

GameLock::~GameLock() {
  if (!is_passed_on_) os::Territory(holder_file(folder_)).discard();
}

std::unique_ptr<GameLock> GameLock::take_if_needed(const Pack& pack, const Installation& game,
                                                   const std::string& purpose, Patience patience,
                                                   const Tell& tell) {
  return pack.launch.most_at_once == 1 ? std::make_unique<GameLock>(pack, game, purpose, patience, tell) : nullptr;
}

void GameLock::sign(const os::ProcessId& holder) const {
  os::replace_file(holder_file(folder_),
                   to_text(Holder{holder, purpose_, fs::current_path().string(), local_time("%Y-%m-%d %H:%M:%S")}));
}

void GameLock::pass_to(const os::ProcessId& keeper) {
  sign(keeper);
  is_passed_on_ = true;
}

std::optional<std::string> finish_journal(const GameLock* lock, const Pack& pack) {
  if (lock == nullptr) return std::nullopt;
  const Journal journal(pack.id);
  journal.finish(Journal::Since::unknown);
  return journal.take_news();
}

void clear_up(const Tell& tell) {
  for (const std::string& game : Journal::games()) {
    try {
      clear_up_after(game, tell);
    } catch (const std::runtime_error& error) {
      tell(error.what());
    }
  }
  os::PrivateFolder::sweep();
}

}  // namespace modproof
