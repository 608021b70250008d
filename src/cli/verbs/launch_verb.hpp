#pragma once

#include "cli/common_flags.hpp"
#include "runner/session/launch_record.hpp"
#include "runner/session/stage.hpp"

namespace modproof::cli {

struct LaunchFlags {
  SessionFlags session;
  bool test_host = false;
  std::string wait_for;
  double timeout_s = 120;
  bool json = false;
  bool paused = false;
};

// A game that `send` and `stop` find. Unless it is detached, it ends with this object, or with this process.
struct LaunchedGame {
  explicit LaunchedGame(const SessionFlags& flags) : session(flags) {}

  Session session;
  std::optional<Stage> stage;
  LaunchRecord record;
};

struct StopOptions {
  std::string endpoint;
  GameChoice game;
};

// These print what they have done, and return the exit code.
// With `holder`, the game is left there, and not detached.
int launch(const LaunchFlags& options, std::unique_ptr<LaunchedGame>* holder);
int stop(const StopOptions& options);

}  // namespace modproof::cli
