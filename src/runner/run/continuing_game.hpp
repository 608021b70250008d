#pragma once

#include "runner/run/game.hpp"

namespace modproof {

// The game of one test, over all its processes. While it is down, steps and checks get what it has left: its log,
// its events and the stored values.
class ContinuingGame : Scene {
 public:
  using Outcome = Game::Outcome;

  ContinuingGame(Game& game, const Pack& pack) : game_(game), pack_(pack) {}

  // Carries out a restart that the game asks for meanwhile. Unless `may_quit`, a game that quits is lost.
  Outcome perform(const Step& step, Limit limit, bool may_quit);
  Outcome run_function(const internal::FunctionCall& call, const Limit& limit);
  Outcome restart(const StartSpec* change, const Limit& limit);
  void note_step();
  Outcome end(bool lets_work_finish);

  Json read(const std::string& path) override;
  std::size_t count_events(const std::string& name) override;
  std::size_t count_lines(const Pattern& pattern) override { return game_.count_lines(pattern); }
  std::vector<double> frame_costs_ms() override { return game_.frame_costs_ms(); }
  std::vector<Complaint> complaints(bool of_start_up, std::vector<Pattern> allowed);
  bool is_down() const { return left_.has_value(); }

 private:
  const Gathered& gathered() const override { return left_.value().record.gathered; }
  const Pack& pack() const override { return pack_; }
  TestRecord& record() override { return left_.value().record; }
  const LogFile& log() const override { return game_.log(); }
  double now_ms() override { return game_ms_; }
  const std::vector<TestRecord::Event>& events(const std::string& wanted) override;
  CommandError refusal(const std::string& what) const override;

  Outcome noted(Outcome outcome);
  // Moves what the game had not told yet to `outcome`.
  void take_news(Outcome& outcome);
  void perform_while_down(const Step& step, const Limit& limit, Outcome& outcome);
  void start_again(const StartSpec* change);

  Game& game_;
  const Pack& pack_;
  std::optional<internal::Handover> left_;
  double game_ms_ = 0;
};

}  // namespace modproof
