#pragma once

#include <optional>

#include "os/files/folder_lock.hpp"

namespace modproof::os {

// A temporary folder that only this user can enter, and that goes with this object.
class PrivateFolder {
 public:
  PrivateFolder();
  PrivateFolder(const PrivateFolder&) = delete;
  PrivateFolder& operator=(const PrivateFolder&) = delete;
  ~PrivateFolder();

  const fs::path& path() const { return path_; }

  // Leaves it to another process, which has a shared lock on it.
  void release() { is_ours_ = false; }

  // Finishes the log that is noted in one, and removes it.
  static void dispose_of(const fs::path& folder) noexcept;

  // Whether it has the name of one.
  static bool is_one(const fs::path& folder);

  // Removes those whose every user was killed.
  static void sweep() noexcept;

 private:
  static void dispose_if_abandoned(const fs::path& folder);

  fs::path path_;
  std::optional<FolderLock> lock_;
  bool is_ours_ = true;
};

}  // namespace modproof::os
