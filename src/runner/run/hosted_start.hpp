#pragma once

#include "runner/run/host_link.hpp"
#include "runner/run/staged_start.hpp"

namespace modproof {

// From the closing of a game's sockets to the end of its process.
constexpr int exit_grace_ms = 5000;

// A start with our own host, which carries out steps and makes copies of the game.
class HostedStart : public StagedStart {
 public:
  using StagedStart::StagedStart;

  // With `another_follows`, the next copy is made meanwhile.
  std::unique_ptr<Game> next_game(bool another_follows) override;
  // Has the game run a script of tests, and tell which they are. Throws GameLost.
  internal::Outcome list_tests(const std::string& addon, const fs::path& file);

 private:
  friend class HostedGame;

  void bring_up() override;
  // False if the game has asked for a restart on the way.
  bool enter_environment();
  std::optional<std::string> prepare_copies() override;
  // The connection to the original, once it has no fork in hand.
  HostLink& idle_link();
  fs::path handover_file() const { return stage_.sandbox().runtime() / internal::handover_file; }
  // What a game that has ended in good order has left.
  std::optional<internal::Handover> take_handover(const std::optional<os::Exit>& exit) const;

  LogFile marks_{stage_.sandbox().runtime() / internal::trace_file};
  std::string endpoint_;
  std::optional<HostLink> link_;
  std::optional<bool> has_complaints_;  // of the start-up
  bool is_forking_ = false;
  int spare_copy_ = 0;
};

}  // namespace modproof
