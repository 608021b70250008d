// Files of the game's own that a start reads, changes or writes.
#pragma once

#include "protocol/pattern.hpp"

namespace modproof {

// A text in one of the game's files, to which the four bytes at `pointer_at` lead. It becomes a placeholder.
struct StoredName {
  std::string name;
  std::string file;
  std::int64_t pointer_at = 0;
};

// Changes to a file of the player's: each value takes the place of its pattern's first group.
struct SettingsEdit {
  std::string file;
  std::vector<std::pair<Pattern, std::string>> changes;
};

// Where a game that ends by itself leaves the cost of its frames.
struct FrameTimes {
  std::string folder;
  Pattern file;
  Pattern milliseconds;
};

struct GameFiles {
  std::vector<StoredName> stored_names;
  std::vector<SettingsEdit> edits;
  std::map<std::string, std::string> written;  // templates in the pack's folder, by where each goes
  std::optional<FrameTimes> frame_times;
};

}  // namespace modproof
