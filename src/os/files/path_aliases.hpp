#pragma once

#include <string>
#include <utility>
#include <vector>

#include "os/error.hpp"

namespace modproof::os {

// Other names for some folders, to be put in their place in a text.
struct PathAliases {
  std::vector<std::pair<std::string, std::string>> pairs;  // tried in this order

  // The working folder as ".", and the user's home as "~": what may be published.
  static const PathAliases& of_user();

  // In each way that a game may spell the folder.
  void add(const fs::path& folder, const std::string& alias);

  std::string in(std::string text) const;
};

}  // namespace modproof::os
