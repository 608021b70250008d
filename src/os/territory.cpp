#include "os/territory.hpp"

#include "os/files.hpp"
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

void link_files(const fs::path& target, const fs::path& link) {
  if (fs::is_directory(target)) {
    fs::create_directory(link);
    for (const fs::path& entry : list_folder(target)) {
      // A mod's folder often holds its history, and the results of its runs.
      if (entry.filename() != ".git" && entry.filename() != "modproof-out")
        link_files(entry, link / entry.filename());
    }
    return;
  }
  fs::copy_file(target, link);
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

void Territory::make_folder(const fs::path& folder) const { fs::create_directories(checked(normal_path(folder))); }

void Territory::write(const fs::path& file, std::string_view content) const {
  const fs::path place = checked(file);
  if (is_link(place)) remove_tree(place);
  write_file(place, content);
}

void Territory::link(const fs::path& target, const fs::path& link) const {
  const fs::path place = checked(link);
  fs::create_directories(place.parent_path());
  is_windows ? link_files(target, place) : fs::create_symlink(target, place);
}

}  // namespace modproof::os
