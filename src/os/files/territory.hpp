#pragma once

#include <string_view>

#include "os/error.hpp"

namespace modproof::os {

// A place that is modproof's to change, with all below it: a sandbox, a folder of results, or what a journal or a
// backup covers. No other code removes, moves or links, and each function here throws for a path that leads
// elsewhere, by dots, from the root or through a link.
class Territory {
 public:
  // If `root` is a link, the territory is that link, and not what it points to.
  explicit Territory(const fs::path& root);

  const fs::path& root() const { return root_; }
  bool holds(const fs::path& path) const;

  // Also where a folder's permissions are in the way. No link is followed.
  void remove(const fs::path& path) const;
  void remove() const { remove(root_); }

  // These do what they can.
  void discard(const fs::path& path) const noexcept;
  void discard() const noexcept { discard(root_); }

  // In one step, over any file at `to`.
  void move(const fs::path& from, const fs::path& to) const { move(from, *this, to); }
  void move(const fs::path& from, const Territory& other, const fs::path& to) const;

  // False where that cannot be, as between two disks.
  bool try_to_move(const fs::path& from, const Territory& other, const fs::path& to) const;

  // These make the folders on the way. `write` takes the place of a link, and keeps the identity of a file.
  void make_folder(const fs::path& folder) const;
  void write(const fs::path& file, std::string_view content) const;

  // As `write`.
  void copy(const fs::path& from, const fs::path& file, fs::perms permissions) const;

  // Makes `link` stand for `target`. On Windows, where symbolic links take a privilege, it is a copy.
  void link(const fs::path& target, const fs::path& link) const;

  // The same for a `target` that may be written through it. On Windows, its files get hard links where they can.
  void share(const fs::path& target, const fs::path& link) const;

 private:
  fs::path checked(const fs::path& path) const;

  fs::path ready_for_file(const fs::path& file) const;

  fs::path root_;
};

}  // namespace modproof::os
