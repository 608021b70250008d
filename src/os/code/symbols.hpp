#pragma once

#include <string>
#include <vector>

namespace modproof::os {

// Turns each "<file>+0x<offset>" into "function+0x1c in <file's name> (source.cpp:12)", as far as the file's
// symbols and debug information go. Any other line stays as it is.
std::vector<std::string> symbolise(const std::vector<std::string>& places);

}  // namespace modproof::os
