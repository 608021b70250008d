#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "runner/run/run.hpp"
#include "runner/run/start.hpp"
#include "runner/sandbox/folder_state.hpp"
#include "runner/sandbox/saves_record.hpp"

namespace modproof {

// What the batches of a run share. Each writes only its own tests' results; the rest needs `mutex`.
struct RunContext {
  const Plan& plan;
  const GameSetup& setup;
  const RunOptions& options;
  RunObserver& observer;
  Report& report;
  std::size_t last_index;
  std::mutex mutex;
};

// Runs the tests of one batch, and starts the game again whenever their isolation calls for it.
class BatchRun {
 public:
  BatchRun(RunContext& context, std::size_t batch_number);
  BatchRun(const BatchRun&) = delete;
  BatchRun& operator=(const BatchRun&) = delete;
  ~BatchRun();

  void run();

 private:
  void attempt(const PlannedTest& planned, TestResult& result);
  void start_game();
  void prepare_copies();
  void stop_game();
  // Starts the game if need be. Null if it does not get ready.
  std::unique_ptr<Game> ready_game();
  bool has_copies() const;
  void watch_files();
  void add_note(const std::string& note);

  // False if the next test cannot have the files that it should.
  bool settle_files(const PlannedTest& planned, TestResult& result);
  std::string path_from_report(const fs::path& path) const;

  RunContext& context_;
  const Batch& batch_;
  Isolation isolation_;
  std::optional<std::size_t> planned_index_;

  std::unique_ptr<Start> start_;
  std::optional<BatchResult> record_;
  double started_ms_ = 0;
  bool is_at_last_test_ = false;
  std::optional<FolderState> files_;  // as the next test will find them
  std::optional<SavesRecord> saves_;
  std::optional<TestResult> start_failure_;
};

}  // namespace modproof
