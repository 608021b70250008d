#pragma once

#include "runner/run/start.hpp"
#include "runner/sandbox/folder_state.hpp"
#include "runner/sandbox/saves_record.hpp"
#include "runner/session/stage.hpp"

namespace modproof {

// A start of our own, in a sandbox. What differs with the kind of host is left to a subclass.
class StagedStart : public Start {
 public:
  // The kind of host is decided here, once.
  static std::unique_ptr<StagedStart> make(const GameSetup& setup, const StartOrder& order);

  StagedStart(const GameSetup& setup, const StartOrder& order)
      : order_(order), stage_(setup, order.spec, order.output, Purpose::tests) {}

  void get_ready() final;
  bool settle(const PlannedTest& planned, TestResult& result, bool is_unspoilt) final;

  bool settle_replay(TestResult& replay) final;

  Stage& stage() { return stage_; }
  // In the place of the game that was started, with all its copies. Throws GameLost.
  void start_again(const StartSpec* change, std::int64_t clock_ns);

 protected:
  // Waits until the game that was started last is ready. Throws NotReady.
  virtual void bring_up() = 0;
  // Returns why a copy would not be a true one, or nothing.
  virtual std::optional<std::string> prepare_copies() { return "only modproof's own host makes them"; }

  bool has_copies() const {
    return order_.isolation == Isolation::snapshot && order_.serves_several && !facts.lacks_copies;
  }
  double start_patience_ms() const {
    return std::max(order_.hang_timeout_ms, stage_.setup().pack.launch.start_timeout_s * 1000);
  }

  StartOrder order_;
  Stage stage_;
  std::uint64_t ready_offset_ = 0;  // in the log, of the first process
  Names hung_at_;                   // if it hung on the way to being ready

 private:
  StartFailed describe_failure(const std::runtime_error& error);
  void watch_files();
  std::string from_report(const fs::path& path) const;

  std::optional<FolderState> files_;  // as the next test will find them
  std::optional<SavesRecord> saves_;
  bool was_restarted_ = false;
};

// The adapter declines to go to the environment.
class Refused : public NotReady {
 public:
  using NotReady::NotReady;
};

}  // namespace modproof
