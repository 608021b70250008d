#include "runner/sandbox/folder_state.hpp"

#include <algorithm>
#include <ranges>

#include "os/files.hpp"
#include "os/territory.hpp"

namespace modproof {

FolderState::FolderState(std::vector<fs::path> folders) : folders_(std::move(folders)) {
  const auto note = [&](const fs::directory_entry& found) {
    Entry& entry = entries_[found.path()];
    const fs::file_status status = found.symlink_status();
    entry.type = status.type();
    entry.permissions = status.permissions();
    if (entry.type == fs::file_type::regular) entry.content = os::read_file(found.path());
    if (entry.type == fs::file_type::symlink) entry.content = fs::read_symlink(found.path()).string();
  };
  for (const fs::path& folder : folders_) {
    if (const fs::directory_entry root(folder); root.is_directory()) {
      std::ranges::for_each(fs::recursive_directory_iterator(folder), note);
    } else if (root.exists()) {
      note(root);
    }
  }
}

bool FolderState::differs_in(const FolderState& other, const fs::path& folder) const {
  const auto has_own_file = [&](const FolderState& state, const FolderState& rest) {
    return std::ranges::any_of(state.entries_, [&](const auto& item) {
      const auto& [path, entry] = item;
      const auto twin = rest.entries_.find(path);
      return entry.type == fs::file_type::regular && (twin == rest.entries_.end() || twin->second != entry) &&
             os::is_within(path, folder);
    });
  };
  return has_own_file(*this, other) || has_own_file(other, *this);
}

os::Territory FolderState::territory_of(const fs::path& path) const {
  return os::Territory(
      *std::ranges::find_if(folders_, [&](const fs::path& folder) { return os::is_within(path, folder); }));
}

void FolderState::restore(const FolderState& now) const {
  // Children first: once a folder is gone, its name may not be resolved again.
  for (const auto& [path, entry] : std::views::reverse(now.entries_)) {
    const auto before = entries_.find(path);
    if (before == entries_.end() || before->second.type != entry.type ||
        (entry.type == fs::file_type::symlink && before->second != entry)) {
      territory_of(path).remove(path);
    }
  }
  for (const auto& [path, entry] : entries_) {
    if (const auto current = now.entries_.find(path); current != now.entries_.end() && current->second == entry)
      continue;
    if (entry.type == fs::file_type::directory) fs::create_directory(path);
    if (entry.type == fs::file_type::symlink) territory_of(path).link(entry.content, path);
    if (entry.type == fs::file_type::regular) {
      if (fs::exists(path)) fs::permissions(path, fs::perms::owner_write, fs::perm_options::add);
      territory_of(path).write(path, entry.content);
    }
    if (entry.type == fs::file_type::regular || entry.type == fs::file_type::directory)
      fs::permissions(path, entry.permissions);
  }
}

}  // namespace modproof
