// A game that is only a few numbers, so that the runner's logic is tested in milliseconds. Its steps are the real
// ones.
#pragma once

#include <atomic>

#include "os/files/files.hpp"
#include "runner/run/start.hpp"

namespace modproof {

// What a test can see of all the games of a run, and arrange for them.
struct FakeWorld {
  std::atomic<int> starts = 0;
  std::atomic<int> live_starts = 0;
  std::atomic<int> restarts = 0;
  int failures_left = 0;    // of the command `flaky`
  std::string start_error;  // of every start
  bool has_copies = true;
  std::stop_source stop;  // which the command `cancel` asks
  std::vector<Json> settings_seen;
};

// Has one value, race.difficulty, which the command `save` keeps across a restart.
class FakeGame : public Game, Scene {
 public:
  FakeGame(FakeWorld& world, const Pack& pack, const fs::path& log, bool has_graphics)
      : world_(world), pack_(pack), log_(log), has_graphics_(has_graphics) {}

  void begin(const Watching& /*watching*/, double /*limit_ms*/) override { record_.begin(log_.size()); }

  Outcome perform(const Step& step, const Limit& limit) override {
    Outcome outcome;
    try {
      Task<Json> task = modproof::perform(*this, step, limit);
      for (; !task.poll(); now_ms_ += 100) os::heed_interrupt();
      task.take();
    } catch (const CommandError& error) {
      outcome = {.error = error.what(), .cause = error.cause};
      if (error.mismatch) outcome.mismatches = {*error.mismatch};
    }
    outcome.game_ms = now_ms_;
    outcome.lacked = record_.lacked;
    outcome.gathered = std::exchange(record_.unreported, {});
    return outcome;
  }

  Outcome run_function(const internal::FunctionCall& call, const Limit& /*limit*/) override {
    throw refusal(call.name);
  }
  Outcome shut_down(const Limit& /*limit*/) override { quit(false); }

  void start_again(const StartSpec* change, internal::Handover handover) override {
    ++world_.restarts;
    if (change != nullptr) world_.settings_seen.push_back(change->settings);
    record_ = std::move(handover.record);
    value_ = saved_;
  }

  Outcome end(bool /*lets_work_finish*/) override { return {}; }
  void note_step() override { record_.begin_step(log_.size()); }
  Json read(const std::string& /*path*/) override { return value_; }
  std::size_t count_events(const std::string& name) override { return record_.count_events(name); }
  std::size_t count_lines(const Pattern& pattern) override { return record_.lines.count(log_, pattern); }
  std::vector<double> frame_costs_ms() override { return {}; }
  std::vector<Complaint> complaints(bool /*of_start_up*/, std::vector<Pattern> /*allowed*/) override { return {}; }
  Names log_tail() const override { return {}; }
  const LogFile& log() const override { return log_; }
  Address address() const override { return {}; }

 private:
  [[noreturn]] void quit(bool asks_for_restart) const {
    throw GameQuit("the game quit", {}, {record_, now_ms_, 0, asks_for_restart});
  }

  const Gathered& gathered() const override { return record_.gathered; }
  const Pack& pack() const override { return pack_; }
  TestRecord& record() override { return record_; }
  std::int64_t frame() override { return std::llround(now_ms_ / 100); }
  double now_ms() override { return now_ms_; }
  const std::vector<TestRecord::Event>& events(const std::string& /*wanted*/) override { return record_.events; }
  Task<Json> write(const ValuePath& /*path*/, const Json& value) override { co_return value_ = value; }

  Task<Json> command(const std::string& name, const std::vector<Json>& /*args*/) override {
    if (name == "save") saved_ = value_;
    if (name == "say") log_.write_line("hello");
    if (name == "cancel") world_.stop.request_stop();
    if (name == "quit" || name == "reboot") quit(name == "reboot");
    if (name == "crash") throw GameLost("the game crashed", {"SIGSEGV", {}, {}});
    if (name == "slip") throw invalid_request("unknown command");
    if (name == "flaky" && world_.failures_left-- > 0) throw CommandError(Cause::failed, "not this time");
    record_.lacked.graphics = name == "look" && !has_graphics_;
    if (record_.lacked.graphics) throw invalid_request("needs graphics");
    co_return true;
  }

  FakeWorld& world_;
  const Pack& pack_;
  LogFile log_;
  bool has_graphics_;
  TestRecord record_;
  double now_ms_ = 0;
  Json value_ = 0;
  Json saved_ = 0;
};

class FakeStart : public Start {
 public:
  FakeStart(FakeWorld& world, const Pack& pack, const StartOrder& order)
      : world_(world), pack_(pack), order_(order) {
    ++world_.starts;
    ++world_.live_starts;
  }
  FakeStart(const FakeStart&) = delete;
  FakeStart& operator=(const FakeStart&) = delete;
  ~FakeStart() override { --world_.live_starts; }

  void get_ready() override {
    if (!world_.start_error.empty()) throw StartFailed(world_.start_error);
    os::write_file(order_.output / "log", "");
    world_.settings_seen.push_back(order_.spec.settings);
    facts.lacks_copies = !world_.has_copies;
  }

  std::unique_ptr<Game> next_game(bool /*another_follows*/) override {
    return std::make_unique<FakeGame>(world_, pack_, order_.output / "log", order_.spec.graphics);
  }

  bool settle(const PlannedTest& /*planned*/, TestResult& /*result*/, bool is_unspoilt) override {
    if (order_.isolation == Isolation::shared) return is_unspoilt;
    return order_.isolation == Isolation::snapshot && !facts.lacks_copies;
  }

 private:
  FakeWorld& world_;
  const Pack& pack_;
  StartOrder order_;
};

}  // namespace modproof
