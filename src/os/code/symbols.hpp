#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "os/error.hpp"

namespace modproof::os {

// Turns each "<file>+0x<offset>" into "function+0x1c in <file's name> (source.cpp:12)", as far as the file's
// symbols and debug information go. Any other line stays as it is.
std::vector<std::string> symbolise(const std::vector<std::string>& places);

// Those of a program's symbols that it does not export, from its full table or its debug file: address and size.
std::map<std::string, std::pair<std::uintptr_t, std::size_t>> find_symbols(const fs::path& program,
                                                                           const std::set<std::string>& names);

}  // namespace modproof::os
