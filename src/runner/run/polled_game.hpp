#pragma once

#include "os/system.hpp"
#include "runner/run/staged_start.hpp"
#include "runner/run/telemetry_source.hpp"

namespace modproof {

// A game that runs on by itself, and whose telemetry the runner reads again and again. Its time is the wall
// clock's.
class PolledGame : public Game, Scene {
 public:
  // `start` is null for a game that the player has started. The start-up's lines end at `ready_offset`.
  PolledGame(const Pack& pack, os::PacketReader& packets, const LogFile& log, StagedStart* start,
             std::uint64_t ready_offset)
      : pack_(pack), packets_(packets), log_(log), start_(start), ready_offset_(ready_offset) {}

  void begin(const Watching& watching, double limit_ms) override;
  Outcome perform(const Step& step, const Limit& limit) override;
  Outcome run_function(const internal::FunctionCall& call, const Limit& limit) override;
  Outcome shut_down(const Limit& limit) override;
  void start_again(const StartSpec* change, internal::Handover handover) override;
  Outcome end(bool lets_work_finish) override;
  std::vector<Complaint> complaints(bool of_start_up, std::vector<Pattern> allowed) override;
  void note_step() override;
  Json read(const std::string& path) override;
  std::size_t count_events(const std::string& name) override;
  std::size_t count_lines(const Pattern& pattern) override { return record_.lines.count(log_, pattern); }
  std::vector<double> frame_costs_ms() override;
  Names log_tail() const override { return log_.tail({0, log_.size()}, tail_lines); }
  const LogFile& log() const override { return log_; }
  Address address() const override { return {}; }

 private:
  const Gathered& gathered() const override { return record_.gathered; }
  const Pack& pack() const override { return pack_; }
  TestRecord& record() override { return record_; }
  double now_ms() override { return os::waking_ms() - begun_ms_; }
  const std::vector<TestRecord::Event>& events(const std::string& wanted) override;

  void catch_up();
  void require_sound_end();
  // Whether it is a game that ends by itself, and has.
  bool has_ended_well() const;
  [[noreturn]] void report_end(const std::optional<os::Exit>& exit);
  // Asks again while the source is silent, as long as that may be for a good reason.
  template <class Ask>
  auto ask_until_heard(const Ask& ask);
  void pause();

  const Pack& pack_;
  os::PacketReader& packets_;
  std::unique_ptr<TelemetrySource> source_ = std::make_unique<TelemetrySource>(pack_.telemetry.value(), packets_);
  const LogFile& log_;
  StagedStart* start_;
  Stage* stage_ = start_ != nullptr ? &start_->stage() : nullptr;
  std::uint64_t ready_offset_;
  TestRecord record_;
  std::size_t events_taken_ = 0;  // from the source into the record
  double begun_ms_ = 0;
  double test_limit_ms_ = 0;
  double step_deadline_ms_ = 0;
  bool awaits_end_ = false;  // in the step in hand
  bool has_seen_end_ = false;
  bool has_worked_ = true;  // every step so far
  std::optional<std::vector<double>> costs_;
};

}  // namespace modproof
