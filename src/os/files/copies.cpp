#include "os/files/copies.hpp"

#include "os/files/files.hpp"
#include "os/files/territory.hpp"

namespace modproof::os {

fs::perms permissions_for_copy_of(const fs::path& file) {
  using enum fs::perms;
  fs::path way = fs::canonical(file);
  fs::perms allowed = fs::status(way).permissions() & all;
  while (way.has_relative_path()) {
    way = way.parent_path();
    const fs::perms entering = fs::status(way).permissions();
    if ((entering & others_exec) == none) allowed &= ~others_all;
    if ((entering & (group_exec | others_exec)) == none) allowed &= ~group_all;
  }
  return allowed | owner_read | owner_write;
}

void copy_files(const fs::path& from, const fs::path& to) {
  const Territory copies(normal_path(to));
  for (const fs::path& file : list_files(from)) {
    if (fs::is_regular_file(fs::symlink_status(from / file)))
      copies.copy(from / file, to / file, permissions_for_copy_of(from / file));
  }
}

}  // namespace modproof::os
