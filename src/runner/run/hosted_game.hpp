#pragma once

#include "protocol/log_search.hpp"
#include "runner/run/hosted_start.hpp"

namespace modproof {

// A game whose steps our host carries out.
class HostedGame : public Game {
 public:
  // `copy` is the process id of a snapshot, or 0 for the game that was started.
  HostedGame(HostedStart& start, int copy) : start_(start), log_(start.stage().log()), copy_(copy) {}
  HostedGame(const HostedGame&) = delete;
  HostedGame& operator=(const HostedGame&) = delete;
  ~HostedGame() override;

  bool wake() { return request(internal::wake, {}) == true; }
  Outcome outcome_of(const std::string& command, std::vector<Json> args);

  void begin(const Watching& watching, double limit_ms) override;
  Outcome perform(const Step& step, const Limit& limit) override;
  Outcome run_function(const internal::FunctionCall& call, const Limit& limit) override;
  Outcome shut_down(const Limit& limit) override;
  void start_again(const StartSpec* change, internal::Handover handover) override;
  Outcome end(bool lets_work_finish) override;
  void note_step() override;
  Json read(const std::string& path) override { return ask("read", path); }
  std::size_t count_events(const std::string& name) override { return ask("events", name).get<std::size_t>(); }
  std::size_t count_lines(const Pattern& pattern) override { return lines_.count(log_, pattern); }
  std::vector<double> frame_costs_ms() override;
  std::vector<Complaint> complaints(bool of_start_up, std::vector<Pattern> allowed) override;
  Names log_tail() const override;
  const LogFile& log() const override { return log_; }
  const LogFile* marks() const override { return &start_.marks_; }
  Address address() const override;

 private:
  LogSpan own_lines() const { return {begun_offset_, log_.size()}; }
  // Those of them that the process in hand has written.
  LogSpan latest_lines() const { return {std::max(begun_offset_, start_.stage().own_lines().begin), log_.size()}; }
  Json request(const std::string& command, std::vector<Json> args);
  Json ask(const std::string& command, const std::string& argument);
  [[noreturn]] void report_end();
  [[noreturn]] void report_fault(const TestRecord::Fault& fault) const;
  std::string phase_of(const Names& stack) const;
  std::optional<os::Exit> reap(int grace_ms);
  std::optional<os::Exit> await_exit();

  HostedStart& start_;
  const LogFile& log_;
  int copy_;
  std::optional<HostLink> link_;
  std::uint64_t begun_offset_ = 0;
  LogSearch lines_;
  Names asked_in_game_;
  bool is_shutting_down_ = false;
  std::optional<std::vector<double>> final_costs_;  // while the game is down
};

}  // namespace modproof
