#pragma once

#include <functional>
#include <memory>

#include "runner/plan/plan.hpp"
#include "runner/run/game.hpp"

namespace modproof {

constexpr const char* real_clock_note = "the game is on the real clock, so values may differ in each run";

struct StartOrder {
  const StartSpec& spec;
  fs::path output;  // takes the log and the captures
  Isolation isolation = Isolation::shared;
  bool serves_several = false;  // tests, or attempts at one
  double hang_timeout_ms = 60'000;
};

// The game did not get ready, or refused its environment.
class StartFailed : public Error {
 public:
  using Error::Error;

  std::optional<Crash> crash;
  Names log_tail;
  bool is_refused = false;
};

// One start of the game, which gives out a ready game for one test after another.
class Start {
 public:
  // For the report, as far as they are known.
  struct Facts {
    Json guards;
    std::string renderer;
    std::string build;
    bool lacks_copies = false;  // so each test needs a start of its own
    Names notes;
  };

  virtual ~Start() = default;

  // Takes the game to its environment. Throws StartFailed.
  virtual void get_ready() = 0;
  // The one before must be gone. Null if that has spoilt this start.
  virtual std::unique_ptr<Game> next_game(bool another_follows) = 0;
  // Call once that game is gone. Keeps what the test has saved, and gives the result the paths that a reader knows.
  // False if this start cannot serve another test.
  virtual bool settle(const PlannedTest& planned, TestResult& result, bool is_unspoilt) = 0;

  // The same after a replay or a trial, of which only the film is kept.
  virtual bool settle_replay(TestResult& /*replay*/) { return false; }

  Facts facts;
};

using StartMaker = std::function<std::unique_ptr<Start>(const StartOrder&)>;

}  // namespace modproof
