// Where the game keeps what belongs to the player.
#pragma once

#include "protocol/pattern.hpp"

namespace modproof {

// Lines that a pattern finds in a file of the saves.
struct Listing {
  std::string name;
  std::string file;
  Pattern item;
};

// What must not reach results and fixtures: the files of the saves that match, or only some of their keys.
struct PrivateData {
  Pattern file;
  std::optional<Pattern> keys;
  std::string format;  // with keys: "lines", "xml" or "json"
};

// Files to use for a run, by the place that each takes.
using Swaps = std::map<std::string, fs::path>;

// Why `target` cannot name the place of such a file, if it cannot.
std::optional<std::string> fault_of_swap(const std::string& target);

// Whether a path of a pack is in the sandbox, and so needs no journal.
bool is_in_sandbox(const std::string& path);

struct Saves {
  std::string folder;
  Names guarded;  // outside the sandbox; a folder ends with a slash
  Names players;
  std::string own;  // for an engine: the function that names one game's folder in `players`
  std::vector<PrivateData> private_data;
  std::vector<Listing> listings;
  std::map<std::string, Swaps> swaps;
  bool are_with_steam = false;
};

}  // namespace modproof
