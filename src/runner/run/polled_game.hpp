#pragma once

#include <set>

#include "protocol/log_search.hpp"
#include "runner/run/game.hpp"
#include "runner/run/source.hpp"
#include "runner/session/game_process.hpp"

namespace modproof {

// A game that runs on by itself, and that the runner asks again and again. Its time is the wall clock's.
class PolledGame : public Game, Evidence {
 public:
  // `process` is null for a game that the player has started. The start-up's lines end at `ready_offset`.
  PolledGame(const Pack& pack, std::unique_ptr<Source> source, const LogFile& log, GameProcess* process,
             std::uint64_t ready_offset)
      : pack_(pack), source_(std::move(source)), log_(log), process_(process), ready_offset_(ready_offset) {}

  void begin(bool measures_frames, double limit_ms) override;
  Outcome perform(const Step& step, double limit_ms, const std::string& limit_name) override;
  Outcome run_function(const std::string& name, double limit_ms, const std::string& limit_name) override;
  Outcome end(bool lets_work_finish) override;
  std::vector<Complaint> complaints(bool of_start_up, std::vector<Pattern> allowed) override;
  void note_step() override;

  Json read(const std::string& path) override;
  std::size_t count_events(const std::string& name) override;
  std::size_t count_lines(const Pattern& pattern) override;
  std::vector<double> frame_costs_ms() override;
  Names log_tail() const override;
  const LogFile& log() const override { return log_; }
  Address address() const override {
    return {source_->endpoint(), process_ != nullptr ? process_->tree().process_id() : 0};
  }

 private:
  struct Moment {
    std::uint64_t log = 0;
    std::size_t events = 0;
  };

  const Gathered& gathered() const override { return gathered_; }
  double game_ms() const;
  void catch_up();
  void require_sound_end();
  // Whether it is a game that ends by itself, and has.
  bool has_ended_well() const;
  GameLost loss(const std::optional<os::Exit>& exit);
  // Runs `work`, and puts a lost game in the terms of a test.
  template <class Work>
  auto watched(const Work& work);
  // Asks again while the source is silent, as long as that may be for a good reason.
  template <class Ask>
  auto ask_until_heard(const Ask& ask);
  void pause();
  // Throws what the step waited for in vain, once its time is up.
  void pause(const Mismatch& lack);

  void carry_out(const WaitForEvent& step);
  void carry_out(const WaitForLog& step);
  void carry_out(const WaitForValue& step);
  void carry_out(const WaitForTime& step);
  void carry_out(const WaitForFrames& step);
  void carry_out(const ReadStep& step);
  void carry_out(const SetStep& step);
  void carry_out(const SampleStep& step);
  void carry_out(const CommandStep& step);
  template <class Other>
  void carry_out(const Other& /*step*/) {
    throw invalid_request("unavailable: this step needs modproof's own host");
  }

  const Pack& pack_;
  std::unique_ptr<Source> source_;
  const LogFile& log_;
  GameProcess* process_;
  std::uint64_t ready_offset_;
  std::uint64_t begun_offset_ = 0;
  double begun_ms_ = 0;
  double test_limit_ms_ = 0;
  double step_deadline_ms_ = 0;
  std::string limit_name_;
  bool has_seen_end_ = false;
  bool has_worked_ = true;  // every step so far
  Moment previous_step_;
  Moment this_step_;
  LogSearch lines_;
  std::set<std::size_t> used_events_;
  Gathered gathered_;
  Gathered news_;  // of the step in hand
  std::optional<std::vector<double>> costs_;
};

}  // namespace modproof
