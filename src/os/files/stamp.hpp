#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "os/error.hpp"

namespace modproof::os {

// What tells, without reading a file, that it is as it was.
struct Stamp {
  fs::file_type type = fs::file_type::not_found;
  fs::perms permissions = fs::perms::none;
  std::uint64_t size = 0;
  std::uint64_t identity = 0;
  std::int64_t modified_ns = 0;
  std::int64_t changed_ns = 0;
  bool is_fresh = false;  // so new that another write could fall in the same tick of the file's clock

  bool is_file() const { return type == fs::file_type::regular; }
  bool is_folder() const { return type == fs::file_type::directory; }
  bool is_link() const { return type == fs::file_type::symlink; }
  bool exists() const { return type != fs::file_type::not_found; }

  bool is_like(const Stamp& other) const {
    return type == other.type && permissions == other.permissions && size == other.size &&
           identity == other.identity && modified_ns == other.modified_ns && changed_ns == other.changed_ns;
  }

  // Whether the file is sure not to have been written between this stamp and that.
  bool vouches_for(const Stamp& later) const { return !is_fresh && is_like(later); }
};

// Of a link, not of what it points to.
Stamp stamp_of(const fs::path& path);

// Visits the entries of a folder, in no order. Returns false if it cannot be read.
bool stamp_entries(const std::string& folder, const std::function<void(const char* name, const Stamp&)>& visit);

// As far as the file system keeps dates.
void set_modified(const fs::path& path, std::int64_t modified_ns);

}  // namespace modproof::os
