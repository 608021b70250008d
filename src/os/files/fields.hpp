#pragma once

#include <string>
#include <vector>

#include "os/error.hpp"

// A file of texts that each end with a zero byte, for what one of our programs leaves to another. Unlike JSON, it
// holds any name of a file.
namespace modproof::os {

void write_fields(const fs::path& file, const std::vector<std::string>& fields);

// None if there is no such file.
std::vector<std::string> read_fields(const fs::path& file);

}  // namespace modproof::os
