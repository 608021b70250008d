// Flags that several verbs have.
#pragma once

#include "cli/flags.hpp"
#include "runner/plan/plan.hpp"
#include "runner/session/game_process.hpp"

namespace modproof::cli {

void add_game_flags(Flags verb, GameChoice& choice);

// For `run` and `plan`.
struct PlanFlags {
  Names paths;
  GameChoice game;
  PlanOptions options;
  std::string shard;
  std::string isolation;
  bool last_failed = false;
  bool json = false;

  void add_to(Flags verb);

  // Throws for a flag's value that makes no sense.
  PlanOptions resolved() const;
};

// "6 tests in 3 game starts, 2 at a time"
std::string describe(const Plan& plan);

// For `launch` and `shell`.
struct SessionFlags {
  Names addons;
  GameChoice game;
  std::string env;
  std::string fixture;
  std::int64_t seed = 1;
  bool headless = false;
  bool headed = false;
  bool realtime = false;

  void add_to(Flags verb);
};

// All that a `launch` or a `shell` starts the game from.
struct Session {
  explicit Session(const SessionFlags& flags);

  std::unique_ptr<Workspace> workspace;
  std::optional<Installation> game;
  GameSetup setup;
  StartSpec spec;
};

}  // namespace modproof::cli
