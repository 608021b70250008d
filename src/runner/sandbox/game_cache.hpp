// Folders that a game takes long to build on its first start. They are kept in the data folder, and each later
// sandbox gets a copy.
#pragma once

#include "runner/installation/installation.hpp"

namespace modproof {

class GameCache {
 public:
  // Makes `folder`, and links the pack's cached folders into it.
  GameCache(const Pack& pack, const Installation& game, const Placeholders& placeholders, fs::path folder);

  const fs::path& folder() const { return folder_; }

  // Call once the game is ready. A run is not worth failing if it cannot be written.
  void keep() const noexcept;

 private:
  fs::path folder_;
  fs::path kept_;  // empty if the pack has no cache
};

}  // namespace modproof
