#include "runner/sandbox/folder_state.hpp"

#include <ranges>

#include "os/files/copies.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"
#include "runner/fixture/file_patch.hpp"

namespace modproof {

FolderState::FolderState(std::vector<fs::path> places, fs::path store, const AddonCopies* addons,
                         const std::vector<fs::path>& left_out)
    : places_(std::move(places)), store_(std::move(store)), addons_(addons) {
  for (const fs::path& path : left_out) left_out_.insert(path.generic_string());
  fs::create_directories(store_);
  accept(look());
}

FolderState::Changes FolderState::look() const {
  Changes found;
  Names folders;
  const auto add = [&](std::string path, const os::Stamp& stamp) {
    if (!stamp.exists() || left_out_.contains(path)) return;
    if (stamp.is_folder()) folders.push_back(path);
    found.emplace(std::move(path), stamp);
  };
  for (const fs::path& place : places_) add(place.generic_string(), os::stamp_of(place));
  while (!folders.empty()) {
    const std::string folder = std::move(folders.back());
    folders.pop_back();
    os::stamp_entries(folder, [&](const char* name, const os::Stamp& stamp) { add(folder + "/" + name, stamp); });
  }
  return found;
}

void FolderState::note(const std::string& path, const os::Stamp& stamp) {
  Entry& entry =
      entries_[path] = {stamp, stamp.is_link() && !os::is_windows ? fs::read_symlink(path) : fs::path(), {}};
  if (!stamp.is_file()) return;
  if (const auto original = addons_ != nullptr ? addons_->original_of(path, stamp) : std::nullopt) {
    entry = {stamp, original->file, original->stamp};
    return;
  }
  entry.content = store_ / std::to_string(++stored_);
  os::copy_bytes(path, entry.content, fs::perms::owner_read | fs::perms::owner_write);
}

void FolderState::accept(const Changes& changes) {
  for (const auto& [path, stamp] : changes) {
    const auto earlier = entries_.extract(path);
    if (earlier && earlier.mapped().stamp.is_file() && !earlier.mapped().original)
      os::Territory(store_).remove(earlier.mapped().content);
    if (stamp.exists()) note(path, stamp);
  }
}

bool FolderState::has_its_bytes(const Entry& entry) {
  return !entry.original || entry.original->is_like(os::stamp_of(entry.content));
}

bool FolderState::is_unchanged(const std::string& path, const Entry& entry, const os::Stamp& now) {
  if (entry.stamp.type != now.type || entry.stamp.permissions != now.permissions) return false;
  if (entry.stamp.vouches_for(now)) return true;
  if (now.is_link()) return os::is_windows || fs::read_symlink(path) == entry.content;
  return !now.is_file() || (has_its_bytes(entry) && have_same_bytes(entry.content, path));
}

FolderState::Changes FolderState::changes() {
  Changes changed = look();
  auto found = changed.begin();
  for (auto& [path, entry] : entries_) {
    while (found != changed.end() && found->first < path) ++found;
    if (found == changed.end() || found->first != path) {
      changed.emplace_hint(found, path, os::Stamp());
    } else if (is_unchanged(path, entry, found->second)) {
      entry.stamp = found->second;
      found = changed.erase(found);
    }
  }
  return changed;
}

os::Territory FolderState::territory_of(const fs::path& path) const {
  return os::Territory(
      *std::ranges::find_if(places_, [&](const fs::path& place) { return os::is_within(path, place); }));
}

void FolderState::put_back(const std::string& path, Entry& entry) const {
  const os::Territory own = territory_of(path);
  if (entry.stamp.is_link()) {
    own.remove(path);
    own.link(entry.content, path);
  } else if (entry.stamp.is_folder()) {
    own.make_folder(path);
    fs::permissions(path, entry.stamp.permissions);
  } else if (entry.stamp.is_file()) {
    if (!os::stamp_of(path).is_file()) own.write(path, "");
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
    make_alike(path, entry.content);
    fs::permissions(path, entry.stamp.permissions);
    os::set_modified(path, entry.stamp.modified_ns);
  }
  entry.stamp = os::stamp_of(path);
}

bool FolderState::restore(const Changes& changes) {
  // Children first: once a folder is gone, its name may not be resolved again.
  for (const auto& [path, now] : std::views::reverse(changes)) {
    const auto before = entries_.find(path);
    if (before != entries_.end() && !has_its_bytes(before->second)) return false;
    if (now.exists() && (before == entries_.end() || before->second.stamp.type != now.type))
      territory_of(path).remove(path);
  }
  for (const std::string& path : std::views::keys(changes)) {
    if (const auto before = entries_.find(path); before != entries_.end()) put_back(path, before->second);
  }
  return true;
}

}  // namespace modproof
