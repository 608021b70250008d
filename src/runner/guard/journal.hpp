#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/pack/installation.hpp"

namespace modproof {

// What a start has changed outside its sandbox, as backups that were on the disk before each change. It is in the
// data folder, so whoever has the game's lock next can finish it.
class Journal {
 public:
  // What whoever finishes it must know, without the pack.
  struct Game {
    Names programs;  // nothing is put back while one of them runs
    Names folders;   // to be locked
    std::string flags;

    static Game of(const Pack& pack, const Installation& game);
  };

  explicit Journal(std::string id) : game_(std::move(id)) {}

  // The folder of the game's lock, which holds its journal.
  static fs::path folder_of(const std::string& game);
  static std::vector<std::string> games();

  // Call before changing any of them.
  void guard(const std::vector<fs::path>& paths, const Game& game) const;

  // Empty unless it is open.
  Game game() const;

  // Has what the put-back finds be kept, as others may have had a hand in it.
  void doubt() const;

  enum class Since : std::uint8_t {
    our_game,  // nobody else can have changed the files
    unknown,   // the player may have saved since
  };

  // Puts everything back, if there is anything. Returns what the user must be told. Throws, and stays open, if it
  // cannot.
  std::optional<std::string> finish(Since since) const;

 private:
  fs::path folder() const { return folder_of(game_) / "journal"; }
  void require_no_game() const;

  std::string game_;
};

}  // namespace modproof
