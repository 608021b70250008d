#pragma once

#include <map>
#include <string>
#include <vector>

#include "os/error.hpp"
#include "os/territory.hpp"

namespace modproof {

// What some folders or files hold at one moment. Contents are compared, as two writes may fall in one tick of a
// file's clock.
class FolderState {
 public:
  explicit FolderState(std::vector<fs::path> folders);

  // Whether `folder`, one of them or below one, holds other files in `other`.
  bool differs_in(const FolderState& other, const fs::path& folder) const;

  // Undoes what `now` shows to have changed. A file is rewritten in place, as the parked game may have it open.
  void restore(const FolderState& now) const;

  FolderState again() const { return FolderState(folders_); }

 private:
  struct Entry {
    fs::file_type type;
    fs::perms permissions;
    std::string content;  // of a file, or the target of a link
    bool operator==(const Entry&) const = default;
  };

  os::Territory territory_of(const fs::path& path) const;

  std::vector<fs::path> folders_;
  std::map<fs::path, Entry> entries_;
};

}  // namespace modproof
