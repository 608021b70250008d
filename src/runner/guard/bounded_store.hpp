#pragma once

#include <cstdint>
#include <vector>

#include "os/error.hpp"

// Folders that modproof keeps just in case.
namespace modproof {

std::uint64_t bytes_in(const fs::path& folder);

// They come oldest first, and may take 1 GiB. The latest stays.
void remove_oldest_beyond_limit(const std::vector<fs::path>& folders);

}  // namespace modproof
