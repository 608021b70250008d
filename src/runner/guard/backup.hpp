// Copies of the player's files, and the way back from them. docs/safety.md describes the folder.
#pragma once

#include <string>
#include <vector>

#include "os/error.hpp"

namespace modproof {

struct Backup {
  // A file, a link or a folder with all that it holds; or nothing, which putting back restores too.
  struct Place {
    std::string path;
    std::string sha256;  // of its names, kinds and contents
    fs::path copy;       // in the backup's folder
  };

  fs::path folder;
  std::string created;
  std::string reason;
  std::vector<Place> places;

  // Makes `folder`, in which a backup exists only once it is whole, checked and on the disk.
  static Backup take(const fs::path& folder, const std::vector<fs::path>& paths, const std::string& reason);
  // The same, of what has been moved from each path to its source.
  struct Moved {
    fs::path path;
    fs::path source;
  };
  static Backup take_moved(const fs::path& folder, const std::vector<Moved>& moved, const std::string& reason);

  static bool is_in(const fs::path& folder);
  static Backup load(const fs::path& folder);

  // The same backup, but of each of `paths` alone where one of its places holds more than that.
  Backup narrowed_to(const std::vector<fs::path>& paths) const;

  // Those of its paths at which something else is now.
  std::vector<fs::path> changed() const;

  // Whether its copies are as they were made.
  bool is_whole() const;

  // Makes each of `paths` as it was. Does nothing if a copy is damaged. It may be cut short and repeated.
  void put_back(const std::vector<fs::path>& paths) const;

  void remove() const;
};

// Where a game's backups are kept: below `chosen`, or else in the data folder.
fs::path backups_of(const std::string& game, const fs::path& chosen = {});

// The whole ones in that folder, the oldest first, and a name for the next.
std::vector<Backup> list_backups(const fs::path& store);
fs::path next_backup_folder(const fs::path& store);

}  // namespace modproof
