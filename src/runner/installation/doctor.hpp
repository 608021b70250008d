#pragma once

#include <string>
#include <vector>

#include "runner/installation/installation.hpp"

namespace modproof {

struct Finding {
  // A `note` limits modproof, but is nothing that the user can or must repair.
  enum class Level : std::uint8_t { ok, note, problem };

  Level level;
  std::string name;
  std::string detail;
  std::string remedy;
};

std::vector<Finding> examine_machine();

// The game, and what it needs for graphics.
std::vector<Finding> examine_game(const Pack& pack, const fs::path& game_dir);

std::vector<Finding> examine_rows(const Pack& pack, const Installation& game);

}  // namespace modproof
