// Windows locks no folder without also keeping others from using it. So the lock is that an object exists which
// is named after the folder: that, too, ends with the last process that has it.

#include "os/files/files.hpp"
#include "os/process/process_windows.hpp"
#include "os/sha256.hpp"

namespace modproof::os {

struct FolderLock::Handle {
  os::Handle object;
};

FolderLock::FolderLock(const fs::path& folder, Kind kind) {
  std::error_code unreadable;
  if (!fs::is_directory(folder, unreadable)) return;
  std::wstring path = normal_path(folder).make_preferred();
  CharLowerW(path.data());
  const std::wstring name = wide("Global\\modproof-" + sha256(narrow(path)));
  const bool is_shared = kind == Kind::shared;

  os::Handle own = new_event((name + (is_shared ? L"-shared" : L"-sole")).c_str());
  const bool is_taken = !own || (!is_shared && GetLastError() == ERROR_ALREADY_EXISTS);
  const os::Handle other(OpenEventW(SYNCHRONIZE, FALSE, (name + (is_shared ? L"-sole" : L"-shared")).c_str()));
  is_contested_ = is_taken || other || GetLastError() == ERROR_ACCESS_DENIED;
  if (!is_contested_) handle_ = std::make_shared<Handle>(Handle{std::move(own)});
}

HANDLE handle_of(const FolderLock& lock) { return lock.handle().object.get(); }

}  // namespace modproof::os
