#pragma once

#include <mutex>

#include "runner/run/observer.hpp"
#include "runner/run/start.hpp"
#include "runner/run/test_run.hpp"

namespace modproof {

// What the ready games of a run share. `mutex` guards the observer, the report and the counts.
struct RunContext {
  const Plan& plan;
  const StartMaker& make_start;
  TestRules rules;
  std::size_t retries;
  double hang_timeout_ms;
  RunObserver& observer;
  Report& report;
  std::size_t last_index = plan.game_starts();
  std::size_t replays_left = 20;
  std::mutex mutex;
};

// A game in one environment, which can be given one test after another. It is started when the first comes, and
// again whenever their isolation calls for that.
class ReadyGame {
 public:
  // Its first start gets the number `index` in the report, if that is given.
  ReadyGame(RunContext& context, const StartSpec& spec, Isolation isolation, bool serves_several,
            std::optional<std::size_t> index)
      : context_(context),
        spec_(spec),
        isolation_(isolation),
        serves_several_(serves_several),
        planned_index_(index) {}
  ReadyGame(const ReadyGame&) = delete;
  ReadyGame& operator=(const ReadyGame&) = delete;
  ~ReadyGame() { stop(); }

  // Fills in the verdict, with any retries. If the test turns out to need what this game lacks, it answers
  // that, and leaves `result` as it was. Throws only Interrupted.
  Lacks run(const PlannedTest& planned, TestResult& result, bool another_follows);

  // Once, and with all that it has stored left whole.
  TestEnd attempt(const PlannedTest& planned, TestResult& result, bool another_follows);

 private:
  bool may_replay(const PlannedTest& planned, const TestResult& result);
  // Runs a failed test once more, from `replay`, and gives its trace the film of that.
  void film(const PlannedTest& planned, TestResult replay, TestResult& result, bool another_follows);
  std::unique_ptr<Game> next_game(bool another_follows);
  void start();
  void stop();
  void take_notes();

  RunContext& context_;
  const StartSpec& spec_;
  Isolation isolation_;
  bool serves_several_;
  std::optional<std::size_t> planned_index_;
  std::unique_ptr<Start> start_;
  std::optional<BatchResult> record_;
  double started_ms_ = 0;
  // The same start would fail again for each test, and may take long to do so.
  std::optional<std::pair<std::size_t, StartFailed>> failure_;
};

}  // namespace modproof
