#pragma once

#include <optional>

#include "runner/guard/backup.hpp"
#include "runner/installation/installation.hpp"

namespace modproof {

// The saves with which the player plays, and their backups.
class PlayersSaves {
 public:
  // `store` may be empty. `own_folder` is that of one game among an engine's saves. Throws if the pack does not say
  // where they are.
  PlayersSaves(const Pack& pack, const Installation& game, const fs::path& store,
               const std::string& own_folder = {});

  const std::vector<fs::path>& folders() const { return folders_; }
  std::vector<Backup> backups() const { return list_backups(store_); }

  enum class Occasion : std::uint8_t { on_request, before_a_suite };

  // Nothing if there are no saves. The latest backup serves again if it is the same.
  std::optional<Backup> back_up(Occasion occasion) const;

  // By its name or its folder; with neither, the latest that was made on request.
  Backup find(const std::string& name) const;

  // Returns the backup of what it has replaced, or nothing if there was no difference.
  std::optional<Backup> restore(const Backup& backup) const;

  // Whether `restore` writes to that place of a backup.
  bool covers(const fs::path& place) const;

 private:
  fs::path store_;
  std::vector<fs::path> folders_;
  std::vector<fs::path> restorable_;  // those, and what the pack guards
};

}  // namespace modproof
