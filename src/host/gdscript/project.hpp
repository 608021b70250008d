// What the engine of GDScript reads before any script runs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "os/error.hpp"

namespace modproof::host {

struct Project {
  std::uint32_t major = 0;  // of the engine that it is for
  std::uint32_t minor = 0;  // only a packed one tells
  // In their order, each with its path as a setting has it, in quotes.
  std::vector<std::pair<std::string, std::string>> autoloads;

  // From `packed`, or without that from the folder. Throws if it is encrypted, or no project.
  static Project read(const fs::path& folder, const fs::path& packed);

  // Adds the settings to the folder's override.cfg, and a script as the first autoload, so that it can change what
  // the others load.
  void put_first(const fs::path& folder, const std::string& settings, const fs::path& script) const;
};

}  // namespace modproof::host
