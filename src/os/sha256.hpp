#pragma once

#include <string>
#include <string_view>

#include "os/error.hpp"

namespace modproof::os {

// In lower-case hexadecimal.
std::string sha256(std::string_view bytes);
std::string sha256_of_file(const fs::path& file);

}  // namespace modproof::os
