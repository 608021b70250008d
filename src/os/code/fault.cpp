#include "os/code/fault.hpp"

#include <fstream>

#include "os/files/territory.hpp"

namespace modproof::os {

Places take_crash_stack(const fs::path& crash_file) {
  Places stack;
  {
    std::ifstream file(crash_file);
    for (std::string line; std::getline(file, line);) stack.push_back(line);
  }
  Territory(crash_file).discard();
  return stack;
}

}  // namespace modproof::os
