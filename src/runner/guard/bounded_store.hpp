#pragma once

#include <vector>

#include "os/error.hpp"

namespace modproof {

// Of folders that modproof keeps just in case, removes the oldest until the rest take 1 GiB at most. They come
// oldest first, and the latest always stays. Returns how many went.
std::size_t bound_store(const std::vector<fs::path>& folders);

}  // namespace modproof
