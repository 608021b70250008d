#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/error.hpp"

namespace modproof {

// What a start has changed outside its sandbox, as backups that were on the disk before each change. It is in the
// data folder, so whoever has the game's lock next can finish it.
class Journal {
 public:
  explicit Journal(const std::string& game) : game_(game) {}

  // The folder of the game's lock, which holds its journal.
  static fs::path folder_of(const std::string& game);
  static std::vector<std::string> games();

  // Call before changing any of them. Nothing is put back while one of `programs` runs.
  void guard(const std::vector<fs::path>& paths, const std::vector<fs::path>& programs) const;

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
