#pragma once
// Making the trace of a test from the marks that the host has written, and replaying it for pictures.

#include "runner/report/report.hpp"
#include "runner/run/game.hpp"

namespace modproof {

class TraceReader {
 public:
  explicit TraceReader(const Game& game) : game_(game) {}

  // Call as each of the test's own steps begins, and once more after the last.
  void note_step();
  // Nothing for a game that has written no mark.
  std::optional<Trace> read(const TestResult& result) const;

 private:
  const Game& game_;
  std::vector<std::uint64_t> offsets_;
};

// The frames of which a replay is to keep pictures, the last first.
std::vector<std::int64_t> frames_to_film(const Trace& trace);
// Empty if the two went alike.
std::string difference_of_replay(const TestResult& first, const TestResult& replay);

}  // namespace modproof
