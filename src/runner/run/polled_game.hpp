#pragma once

#include "os/system.hpp"
#include "runner/run/source.hpp"
#include "runner/run/staged_start.hpp"

namespace modproof {

// A game that runs on by itself, and that the runner asks again and again. Its time is the wall clock's.
class PolledGame : public Game, Scene {
 public:
  using SourceMaker = std::function<std::unique_ptr<Source>()>;

  // `start` is null for a game that the player has started. The start-up's lines end at `ready_offset`.
  PolledGame(const Pack& pack, SourceMaker make_source, const LogFile& log, StagedStart* start,
             std::uint64_t ready_offset)
      : pack_(pack), make_source_(std::move(make_source)), log_(log), start_(start), ready_offset_(ready_offset) {}

  void begin(Watching watching, double limit_ms) override;
  Outcome perform(const Step& step, const Limit& limit) override;
  Outcome run_function(const internal::FunctionCall& call, const Limit& limit) override;
  Outcome shut_down(const Limit& limit) override;
  void start_again(const StartSpec* change, internal::Handover handover) override;
  Outcome end(bool lets_work_finish) override;
  std::vector<Complaint> complaints(bool of_start_up, std::vector<Pattern> allowed) override;
  void note_step() override;
  Json read(const std::string& path) override;
  std::size_t count_events(const std::string& name) override;
  std::size_t count_lines(const Pattern& pattern) override;
  std::vector<double> frame_costs_ms() override;
  Names log_tail() const override { return log_.tail({0, log_.size()}, tail_lines); }
  const LogFile& log() const override { return log_; }
  Address address() const override;

 private:
  const Gathered& gathered() const override { return record_.gathered; }
  const Pack& pack() const override { return pack_; }
  TestRecord& record() override { return record_; }
  double now_ms() override { return os::waking_ms() - begun_ms_; }
  std::int64_t frame() override { return source_->frame(); }
  const std::vector<TestRecord::Event>& events(const std::string& wanted) override;
  Json write(const ValuePath& path, const Json& value) override { return source_->write(path, value); }
  Task<Json> command(const std::string& name, const std::vector<Json>& args) override;

  void catch_up();
  void require_sound_end();
  // Whether it is a game that ends by itself, and has.
  bool has_ended_well() const;
  [[noreturn]] void report_end(const std::optional<os::Exit>& exit);
  // Runs `work`, and puts a lost game in the terms of a test.
  template <class Work>
  auto watched(const Work& work);
  // Asks again while the source is silent, as long as that may be for a good reason.
  template <class Ask>
  auto ask_until_heard(const Ask& ask);
  void pause();

  const Pack& pack_;
  SourceMaker make_source_;
  std::unique_ptr<Source> source_ = make_source_();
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
  bool is_down_ = false;
  bool has_seen_end_ = false;
  bool has_worked_ = true;  // every step so far
  std::optional<std::vector<double>> costs_;
};

}  // namespace modproof
