#pragma once

#include "os/error.hpp"

// Copies that are never more readable than their originals, and that Ctrl-C cuts short.
namespace modproof::os {

// An existing file keeps its identity. A new one has `permissions` from its first moment.
void copy_bytes(const fs::path& from, const fs::path& to, fs::perms permissions);

// The permissions that a copy of `file` may have: its own, less those of anybody whom a folder above it keeps out.
// Its owner may write it.
fs::perms permissions_for_copy_of(const fs::path& file);

// Copies the regular files below `from`.
void copy_files(const fs::path& from, const fs::path& to);

}  // namespace modproof::os
