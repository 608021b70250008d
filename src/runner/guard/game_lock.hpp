#pragma once

#include <functional>
#include <memory>
#include <string>

#include "os/process/process.hpp"
#include "runner/installation/installation.hpp"

namespace modproof {

// Somebody else has the game.
class Busy : public Error {
 public:
  using Error::Error;
};

using Tell = std::function<void(const std::string&)>;

struct Patience {
  double wait_s = 0;
  bool take_over = false;
};

// The sole use of a game: a lock in the data folder, and one on each folder that a start changes in place, for
// those who come with another data folder or another pack.
class GameLock {
 public:
  // Waits for other holders and for a game that the player started, and finishes an open journal. `purpose` is what
  // others are told. Throws Busy or Interrupted.
  GameLock(const Pack& pack, const Installation& game, std::string purpose, Patience patience, const Tell& tell);
  GameLock(const GameLock&) = delete;
  GameLock& operator=(const GameLock&) = delete;
  ~GameLock();

  // Null for a pack that allows many games at a time.
  static std::unique_ptr<GameLock> take_if_needed(const Pack& pack, const Installation& game,
                                                  const std::string& purpose, Patience patience, const Tell& tell);

  const std::vector<os::FolderLock>& handles() const { return locks_; }

  // Names the keeper of a launched game, which has the lock too, as its holder.
  void pass_to(const os::ProcessId& keeper);

 private:
  void sign(const os::ProcessId& holder) const;

  fs::path folder_;
  std::string purpose_;
  std::vector<os::FolderLock> locks_;
  bool is_passed_on_ = false;
};

// Call once the game is gone. Returns what the user must be told, and throws if their files are not back.
std::optional<std::string> finish_journal(const GameLock* lock, const Pack& pack);
// Clears up after runs that were killed: their journals, their claims and their sandboxes.
void clear_up(const Tell& tell);

}  // namespace modproof
