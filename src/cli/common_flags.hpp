// Flags that several verbs have.
#pragma once

#include "cli/flags.hpp"
#include "runner/plan/plan.hpp"
#include "runner/session/game_process.hpp"

namespace modproof::cli {

void add_game_flags(Flags verb, GameChoice& choice);

// Those flags and --seed, each after a space, for a command that the user is to type.
std::string flags_to_repeat(const GameChoice& choice, std::int64_t seed, const Names& passed_variables);

// As one word of such a command, which does not name the user's home.
std::string path_to_type(const std::string& path);

// --pass-env.
void add_variable_flag(Flags verb, Names& names);

// Call once the game is gone. Returns what the user must be told, and throws if their files are not back.
std::optional<std::string> finish_journal(const GameLock* lock, const Pack& pack);
// --wait and --take-over. `shown` is the default for the help.
void add_lock_flags(Flags verb, Patience& patience, const std::string& shown);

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

// The suites that those flags name, planned. Throws all that is wrong with them.
struct Planned {
  explicit Planned(const PlanFlags& flags);

  std::unique_ptr<Workspace> workspace;
  std::optional<Installation> game;
  Plan plan;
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
