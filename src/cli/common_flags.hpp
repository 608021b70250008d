// Flags that several verbs have.
#pragma once

#include "cli/flags.hpp"
#include "runner/collect/collect.hpp"
#include "runner/run/repeat_command.hpp"
#include "runner/session/stage.hpp"

namespace modproof::cli {

constexpr std::int64_t max_seed = 2'147'483'647;

void add_game_flags(Flags verb, GameChoice& choice);

// --with-optional.
void add_optional_flag(Flags verb, GameChoice& choice);

// --pass-env.
void add_variable_flag(Flags verb, Names& names);

// --wait and --take-over. `shown` is the default for the help.
void add_lock_flags(Flags verb, Patience& patience, const std::string& shown);

// For `run` and `plan`.
struct PlanFlags {
  RunRequest request;
  std::string shard;
  std::string isolation;
  bool last_failed = false;
  bool json = false;

  void add_to(Flags verb);
  // Throws for a flag's value that makes no sense.
  RunRequest resolved() const;
};

void print_plan(const Plan& plan);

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
  Patience patience;
  Names passed_variables;

  void add_to(Flags verb);
};

// All that a `launch` or a `shell` starts the game from.
struct Session {
  explicit Session(const SessionFlags& flags);

  std::unique_ptr<Workspace> workspace;
  std::optional<Installation> game;
  GameSetup setup;
  StartSpec spec;
  std::unique_ptr<GameLock> lock;

  // Call before the start.
  void take_lock(const std::string& purpose, Patience patience);
};

}  // namespace modproof::cli
