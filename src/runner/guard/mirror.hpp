// Trees of files, links and folders. No link is followed, and sockets and pipes count as nothing.
#pragma once

#include <string>

#include "os/error.hpp"

namespace modproof {

// Makes `to` what `from` is, with its permissions and dates, or removes it if that is nothing. A file that is the
// same already is not written, and one that is not is replaced in one step.
void mirror(const fs::path& from, const fs::path& to);

std::string hash_of_tree(const fs::path& root);

// False too if a part of it cannot be read.
bool has_hash(const fs::path& root, const std::string& hash);

}  // namespace modproof
