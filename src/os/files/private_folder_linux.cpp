#include <sys/stat.h>

#include <cstdlib>

#include "os/descriptor_linux.hpp"
#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

// No name that a person would give a folder, as `sweep` goes by it.
constexpr std::string_view prefix = "modproof-sbx.";
constexpr std::string_view random_part = "XXXXXX";

fs::path parent() { return fs::absolute(variable("TMPDIR").value_or("/tmp")); }

}  // namespace

PrivateFolder::PrivateFolder() {
  // Until it is locked, another process may sweep it away.
  do {
    std::string name = parent() / fmt::format("{}{}", prefix, random_part);
    if (mkdtemp(name.data()) == nullptr)
      throw system_error("cannot make a folder in " + parent().string() + " (set TMPDIR)");
    path_ = normal_path(name);
    lock_.emplace(path_, FolderLock::Kind::shared);
  } while (lock_->is_contested() || !fs::exists(path_));
}

bool PrivateFolder::is_one(const fs::path& folder) {
  const std::string name = folder.filename().string();
  return name.starts_with(prefix) && name.size() == prefix.size() + random_part.size();
}

void PrivateFolder::sweep() noexcept {
  try {
    for (const fs::directory_entry& entry : fs::directory_iterator(parent())) {
      struct stat status{};
      if (!is_one(entry.path()) || lstat(entry.path().c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
          status.st_uid != geteuid()) {
        continue;
      }
      dispose_if_abandoned(normal_path(entry.path()));
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): whoever needs a new one says what is wrong
  }
}

}  // namespace modproof::os
