#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/guard/backup.hpp"
#include "runner/installation/installation.hpp"

namespace modproof {

// What a start has changed outside its sandbox, each noted on the disk before the change. It is in the data folder,
// so whoever has the game's lock next can finish it.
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

  // Call before the first change.
  void open(const Game& game) const;

  // As Aside::make.
  void move_aside(const fs::path& folder, const Names& names, const Names& ours) const;

  // Renames the program, and puts a decoy in its place.
  void replace_program(const fs::path& program, const std::string& decoy) const;

  // Empty unless it is open.
  Game game() const;

  // Has all that the put-back finds be kept, also our own files, as the player may have had a hand in it.
  void doubt() const;

  enum class Since : std::uint8_t {
    our_game,  // a test has just ended
    unknown,   // the player may have saved since
  };

  // Puts everything back, if there is anything, and keeps what was there instead. Throws, and stays open, if it
  // cannot.
  void finish(Since since) const;

  // What the user has yet to be told of that.
  std::optional<std::string> take_news() const;

 private:
  fs::path folder() const { return folder_of(game_) / "journal"; }
  fs::path news_file() const { return folder_of(game_) / "news"; }
  void require_no_game() const;
  void keep_found(const std::vector<Backup::Moved>& found, bool for_good) const;

  std::string game_;
};

}  // namespace modproof
