// A game that brings its engine along, as a player has it.
#pragma once

#include "os/error.hpp"
#include "pack/pack.hpp"

namespace modproof {

struct ShippedGame {
  fs::path folder;
  Names parts;       // the entries of that folder that are the game's; none for all
  fs::path program;  // empty if it has none for this system
  fs::path data;     // the file with the game; empty for a project's folder

  // `named` is the game's folder, its program, or the file with its data.
  static ShippedGame find(const OwnEngine& engine, const fs::path& named);
};

}  // namespace modproof
