#include "runner/run/continuing_game.hpp"

#include <algorithm>

namespace modproof {

Game::Outcome ContinuingGame::noted(Outcome outcome) {
  game_ms_ = outcome.game_ms;
  return outcome;
}

void ContinuingGame::take_news(Outcome& outcome) {
  std::ranges::move(std::exchange(record().failed_expectations, {}), std::back_inserter(outcome.mismatches));
  outcome.gathered.take_from(std::exchange(record().unreported, {}));
  outcome.game_ms = game_ms_;
  outcome.lacked = record().lacked;
}

void ContinuingGame::start_again(const StartSpec* change) {
  internal::Handover handover = std::exchange(left_, std::nullopt).value();
  handover.game_ms = game_ms_;
  game_.start_again(change, std::move(handover));
}

void ContinuingGame::perform_while_down(const Step& step, const Limit& limit, Outcome& outcome) {
  try {
    // No time passes any more, so the limit is reached at once.
    Task<Json> task = modproof::perform(*this, step, {0, limit.name + ", but the game has quit"});
    task.poll();
    task.take();
  } catch (const CommandError& error) {
    outcome.error = error.what();
    outcome.cause = error.cause;
    if (error.mismatch) outcome.mismatches.push_back(*error.mismatch);
  }
  take_news(outcome);
}

Game::Outcome ContinuingGame::perform(const Step& step, Limit limit, bool may_quit) {
  constexpr int most_restarts = 10;
  Outcome so_far;
  for (int restarts = 0; !left_; ++restarts) {
    try {
      Outcome outcome = noted(game_.perform(step, limit));
      so_far.gathered.take_from(std::exchange(outcome.gathered, {}));
      outcome.gathered = std::move(so_far.gathered);
      outcome.mismatches.insert(outcome.mismatches.begin(), so_far.mismatches.begin(), so_far.mismatches.end());
      return outcome;
    } catch (GameQuit& quit) {
      const bool restarts_itself = quit.handover.asks_for_restart;
      if (restarts_itself ? restarts == most_restarts : !may_quit) throw;
      left_ = std::move(quit.handover);
      limit.ms -= left_->game_ms - std::exchange(game_ms_, left_->game_ms);
      take_news(so_far);
      record().events.push_back({restarts_itself ? restart_event : quit_event, ""});
      const bool is_done = step.action->manner() == Action::Manner::acts;
      // As the step begins anew, the one before it is still the one before.
      if (!is_done) record().this_step = record().previous_step;
      if (restarts_itself) start_again(nullptr);
      if (is_done) return so_far;
    }
  }
  perform_while_down(step, limit, so_far);
  return so_far;
}

Game::Outcome ContinuingGame::run_function(const internal::FunctionCall& call, const Limit& limit) {
  if (left_) throw refusal("fn " + call.name);
  try {
    return noted(game_.run_function(call, limit));
  } catch (const GameQuit& quit) {
    throw GameLost(fmt::format("{} before the function had returned", quit.what()), quit.crash);
  }
}

Game::Outcome ContinuingGame::restart(const StartSpec* change, const Limit& limit) {
  Outcome outcome;
  note_step();
  try {
    if (!left_) outcome = game_.shut_down(limit);
    outcome.game_ms = game_ms_;
    if (!left_) return outcome;
  } catch (GameQuit& quit) {
    left_ = std::move(quit.handover);
  }
  take_news(outcome);
  start_again(change);
  return outcome;
}

void ContinuingGame::note_step() { left_ ? record().begin_step(log().size()) : game_.note_step(); }

Game::Outcome ContinuingGame::end(bool lets_work_finish) { return left_ ? Outcome() : game_.end(lets_work_finish); }

Json ContinuingGame::read(const std::string& path) {
  if (left_) throw refusal(path);
  return game_.read(path);
}

// Only the game could tell which others there are, so one that never came may be a slip.
const std::vector<TestRecord::Event>& ContinuingGame::events(const std::string& wanted) {
  const bool is_known = wanted == quit_event || wanted == restart_event || record().count_events(wanted) > 0 ||
                        find_named(pack_.vocabulary.events, wanted) != nullptr ||
                        (pack_.telemetry && find_named(pack_.telemetry->events, wanted) != nullptr);
  if (!is_known) throw refusal("the event " + wanted);
  return record().events;
}

std::size_t ContinuingGame::count_events(const std::string& name) {
  if (!left_) return game_.count_events(name);
  events(name);
  return record().count_events(name);
}

std::vector<Complaint> ContinuingGame::complaints(bool of_start_up, std::vector<Pattern> allowed) {
  for (const std::string& source : left_ ? record().lines.used().met : std::set<std::string>())
    allowed.emplace_back(source);
  return game_.complaints(of_start_up, std::move(allowed));
}

CommandError ContinuingGame::refusal(const std::string& what) const {
  return invalid_request("{} needs the game, which has quit: do this earlier, or restart it first", what);
}

}  // namespace modproof
