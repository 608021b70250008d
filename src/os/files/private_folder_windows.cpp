#include <random>

#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "os/handle_windows.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

// No name that a person would give a folder, as `sweep` goes by it.
constexpr std::string_view prefix = "modproof-sbx.";
constexpr std::size_t digits = 8;

}  // namespace

PrivateFolder::PrivateFolder() {
  const fs::path parent = normal_path(fs::temp_directory_path());
  // Until it is locked, another process may sweep it away.
  do {
    path_ = parent / fmt::format("{}{:0{}x}", prefix, std::random_device()(), digits);
    if (CreateDirectoryW(path_.c_str(), only_this_user()) == 0)
      throw system_error("cannot make a folder in " + parent.string() + " (set TMP)");
    lock_.emplace(path_, FolderLock::Kind::shared);
  } while (!lock_->is_held());
}

bool PrivateFolder::is_one(const fs::path& folder) {
  const std::string name = folder.filename().string();
  return name.starts_with(prefix) && name.size() == prefix.size() + digits;
}

void PrivateFolder::sweep() noexcept {
  std::error_code unknown;
  for (const fs::path& entry : list_folder(fs::temp_directory_path(unknown))) {
    if (is_one(entry)) dispose_if_abandoned(entry);
  }
}

}  // namespace modproof::os
