#pragma once

#include "game.hpp"

namespace supertuxkart {

// The battle or the game of soccer that is running: its scores, teams and ball.
class Match {
 public:
  explicit Match(Game& game);

  // Emits the goals since the last look.
  void watch();

 private:
  void require(Mode mode, const char* otherwise) const;
  std::size_t goals_of(std::size_t team) const;
  Object ball() const;

  Game& game_;
  bool sees_goals_;
  std::array<std::size_t, teams.size()> goals_{};
};

}  // namespace supertuxkart
