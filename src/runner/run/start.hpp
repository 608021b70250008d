#pragma once

#include <memory>
#include <optional>

#include "os/network/datagrams.hpp"
#include "runner/run/game.hpp"
#include "runner/run/host_link.hpp"
#include "runner/session/game_process.hpp"

namespace modproof {

// The adapter declines to go to the environment.
class Refused : public NotReady {
 public:
  using NotReady::NotReady;
};

// One launch of the game, which gives out ready games.
class Start {
 public:
  Start(const GameSetup& setup, const StartSpec& spec, const fs::path& output, double hang_timeout_ms);

  // Takes the game to its environment. Throws NotReady.
  void get_ready();

  // The game itself, for one test after the other.
  std::unique_ptr<Game> live_game();

  // Call once before the first copy. Returns why a copy would not be a true one, or nothing.
  std::optional<std::string> prepare_copies();

  // A copy of the game as it was when it got ready. It must be gone before the next is asked for, which with
  // `another_follows` is made meanwhile. Null if an earlier copy has spoilt this start.
  std::unique_ptr<Game> copy_of_game(bool another_follows);

  // What `status` answered when it was ready.
  const Json& status() const { return status_; }
  GameProcess& process() { return process_; }

  // How the game ended, with the stack and the log's tail.
  Crash crash_details(const std::optional<os::Exit>& exit, LogSpan lines) const;

 private:
  class HostedGame;

  // The connection to the original, once it has no fork in hand.
  HostLink& idle_link();

  const GameSetup& setup_;
  const StartSpec& spec_;
  double hang_timeout_ms_;
  GameProcess process_;
  std::string endpoint_;
  std::optional<HostLink> link_;
  std::optional<os::PacketReader> packets_;
  std::uint64_t ready_offset_ = 0;
  std::optional<bool> has_complaints_;  // up to there
  bool is_forking_ = false;
  int spare_copy_ = 0;
  Json status_;
  Names hung_at_;  // if it hung on the way to being ready
};

}  // namespace modproof
