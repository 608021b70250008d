#include "os/files/territory.hpp"

#include "os/files/copies.hpp"
#include "os/files/files.hpp"
#include "os/files/stamp.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

// Where the last name of `path` really is; empty if that is no name.
fs::path place_of(const fs::path& path) {
  const fs::path name = path.filename();
  if (name.empty() || name == "." || name == ".." ||
      path.native().find(fs::path::value_type()) != std::string::npos)
    return {};
  // Twice, as dots after a missing folder can lead back to a link.
  return normal_path(normal_path(fs::absolute(path).parent_path())) / name;
}

void remove_tree(const fs::path& path) {
  const bool is_real = !is_link(path);
  const bool is_folder = is_real && fs::is_directory(path);
  std::error_code not_ours;
  if (is_folder || (is_real && is_windows))
    fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, not_ours);
  for (const fs::path& entry : is_folder ? list_folder(path) : std::vector<fs::path>()) remove_tree(entry);
  outlast_locks([&] { fs::remove(path); });
}

void imitate_link(const fs::path& target, const fs::path& link, bool shares) {
  if (fs::is_directory(target)) {
    fs::create_directory(link);
    for (const fs::path& entry : list_folder(target)) imitate_link(entry, link / entry.filename(), shares);
    return;
  }
  std::error_code on_another_disk;
  if (shares) fs::create_hard_link(target, link, on_another_disk);
  if (!shares || on_another_disk) copy_bytes(target, link, fs::perms::all);
}

}  // namespace

Territory::Territory(const fs::path& root) : root_(place_of(root)) {
  if (root_.empty()) root_ = normal_path(root);
}

bool Territory::holds(const fs::path& path) const {
  const fs::path place = place_of(path);
  return !place.empty() && is_within(place, root_);
}

fs::path Territory::checked(const fs::path& path) const {
  fs::path place = place_of(path);
  if (place.empty() || !is_within(place, root_))
    throw Error("refused: {} leads out of {}, and is left alone", path.string(), root_.string());
  return place;
}

void Territory::remove(const fs::path& path) const { remove_tree(checked(path)); }

void Territory::discard(const fs::path& path) const noexcept {
  try {
    remove(path);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): see the header
  }
}

void Territory::move(const fs::path& from, const Territory& other, const fs::path& to) const {
  const fs::path source = checked(from);
  const fs::path target = other.checked(to);
  outlast_locks([&] { fs::rename(source, target); });
}

bool Territory::try_to_move(const fs::path& from, const Territory& other, const fs::path& to) const {
  std::error_code refused;
  fs::rename(checked(from), other.checked(to), refused);
  return !refused;
}

void Territory::make_folder(const fs::path& folder) const { fs::create_directories(checked(normal_path(folder))); }

fs::path Territory::ready_for_file(const fs::path& file) const {
  fs::path place = checked(file);
  const Stamp stamp = stamp_of(place);
  if (!stamp.exists()) {
    fs::create_directories(place.parent_path());
  } else if (!stamp.is_file() && !stamp.is_folder()) {
    remove_tree(place);
  } else if ((stamp.permissions & fs::perms::owner_write) == fs::perms::none) {
    fs::permissions(place, fs::perms::owner_write, fs::perm_options::add);
  }
  return place;
}

void Territory::write(const fs::path& file, std::string_view content) const {
  write_file(ready_for_file(file), content);
}

void Territory::copy(const fs::path& from, const fs::path& file, fs::perms permissions) const {
  const fs::path place = ready_for_file(file);
  if (const Stamp stamp = stamp_of(place); stamp.exists() && stamp.permissions != permissions)
    fs::permissions(place, permissions | fs::perms::owner_write);
  copy_bytes(from, place, permissions);
}

void Territory::link(const fs::path& target, const fs::path& link) const {
  const fs::path place = checked(link);
  fs::create_directories(place.parent_path());
  is_windows ? imitate_link(target, place, false) : fs::create_symlink(target, place);
}

void Territory::share(const fs::path& target, const fs::path& link) const {
  if (!is_windows) return this->link(target, link);
  const fs::path place = checked(link);
  fs::create_directories(place.parent_path());
  imitate_link(target, place, true);
}

}  // namespace modproof::os
