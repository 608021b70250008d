#include <fcntl.h>
#include <sys/file.h>

#include "os/descriptor_linux.hpp"
#include "os/files/folder_lock.hpp"
#include "os/process/process_linux.hpp"

namespace modproof::os {

struct FolderLock::Handle {
  Descriptor folder;
};

FolderLock::FolderLock(const fs::path& folder, Kind kind) {
  Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!opened) return;
  if (flock(opened.get(), (kind == Kind::shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0) {
    handle_ = std::make_shared<Handle>(Handle{std::move(opened)});
  } else {
    is_contested_ = errno == EWOULDBLOCK;
  }
}

int descriptor_of(const FolderLock& lock) { return lock.handle().folder.get(); }

}  // namespace modproof::os
