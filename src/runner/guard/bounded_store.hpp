#pragma once

#include <set>
#include <vector>

#include "os/error.hpp"

// Folders that modproof keeps just in case, and that may take 1 GiB. They come oldest first; the latest stays
// whole.
namespace modproof {

void remove_oldest_beyond_limit(const std::vector<fs::path>& folders);

// Removes the largest files, so that bulk does not push out a small one; then whole folders, if there are still too
// many. Returns those that have lost something.
std::set<fs::path> remove_largest_beyond_limit(const std::vector<fs::path>& folders);

}  // namespace modproof
