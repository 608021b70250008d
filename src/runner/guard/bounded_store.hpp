#pragma once

#include <set>
#include <vector>

#include "os/error.hpp"

// Folders that modproof keeps just in case, and that may take 1 GiB. They come oldest first; the latest stays
// whole.
namespace modproof {

void remove_oldest_beyond_limit(const std::vector<fs::path>& folders);

// Removes the largest files, and never a small one, which may be a player's save. Returns the folders that have
// lost something.
std::set<fs::path> remove_largest_beyond_limit(const std::vector<fs::path>& folders);

}  // namespace modproof
