// A ready game, as the runner sees it for the length of one test.
#pragma once

#include <string>
#include <vector>

#include "protocol/log_file.hpp"
#include "runner/report/report.hpp"
#include "steps/internal.hpp"
#include "steps/step.hpp"

namespace modproof {

struct StartSpec;

// The game crashed, hung, quit or flooded its log, or a mod faulted.
class GameLost : public Error {
 public:
  GameLost(const std::string& what, Crash details, bool is_our_doing = false)
      : Error(what), crash(std::move(details)), was_stopped(is_our_doing) {}
  Crash crash;
  bool was_stopped;  // by us, as it hung or flooded its log
};

// It has ended of its own accord, and in good order. That is a loss only to a test that does not expect it.
class GameQuit : public GameLost {
 public:
  GameQuit(const std::string& what, Crash details, internal::Handover left)
      : GameLost(what, std::move(details)), handover(std::move(left)) {}

  internal::Handover handover;
};

inline bool is_refusal(const internal::Outcome& outcome) {
  return outcome.cause == Cause::invalid && outcome.error.starts_with("refused: ");
}

// Every function may throw GameLost or Interrupted. After GameQuit, only those for the log and the costs still
// work.
class Game {
 public:
  using Outcome = internal::Outcome;

  virtual ~Game() = default;

  using Watching = internal::Watching;

  // `limit_ms` is that of the whole test.
  virtual void begin(const Watching& watching, double limit_ms) = 0;
  virtual Outcome perform(const Step& step, const Limit& limit) = 0;
  virtual Outcome run_function(const internal::FunctionCall& call, const Limit& limit) = 0;
  // Asks the game to quit as a player would. Throws GameQuit once it has; an outcome tells why it has not.
  virtual Outcome shut_down(const Limit& limit) = 0;
  // Call after GameQuit. Takes the game to its environment again, and goes on with the test.
  virtual void start_again(const StartSpec* change, internal::Handover handover) = 0;
  // With `lets_work_finish`, the game runs on for what the test has set off.
  virtual Outcome end(bool lets_work_finish) = 0;

  // A step begins that the runner carries out itself. A later wait with `since` counts from here.
  virtual void note_step() = 0;

  // These throw CommandError, as those of Evidence do. They count the start-up and this test.
  virtual Json read(const std::string& path) = 0;
  virtual std::size_t count_events(const std::string& name) = 0;
  virtual std::size_t count_lines(const Pattern& pattern) = 0;
  virtual std::vector<double> frame_costs_ms() = 0;

  // What the pack's rules make of the lines of the start-up, or of this test. Those that its waits and checks have
  // asked for do not count, nor those that are `allowed`.
  virtual std::vector<Complaint> complaints(bool of_start_up, std::vector<Pattern> allowed) = 0;

  virtual Names log_tail() const = 0;
  virtual const LogFile& log() const = 0;
  // Where its host writes TraceMarks; null if it has none.
  virtual const LogFile* marks() const { return nullptr; }

  // Where a person can reach it; the endpoint is empty if nobody can.
  struct Address {
    std::string endpoint;
    int process = 0;
  };
  virtual Address address() const = 0;
};

}  // namespace modproof
