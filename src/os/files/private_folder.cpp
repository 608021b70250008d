#include "os/files/private_folder.hpp"

#include "os/files/territory.hpp"
#include "os/process/leftovers.hpp"
#include "os/process/log_care.hpp"

namespace modproof::os {

PrivateFolder::~PrivateFolder() {
  if (is_ours_) dispose_of(path_);
}

void PrivateFolder::dispose_of(const fs::path& folder) noexcept {
  try {
    LogCare::noted_in(folder).finish(folder);
    Territory(folder).discard();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next sweep tries again
  }
}

void PrivateFolder::dispose_if_abandoned(const fs::path& folder) {
  const FolderLock lock(folder);
  if (!lock.is_held()) return;
  clear_leftovers_of(folder);
  dispose_of(folder);
}

}  // namespace modproof::os
