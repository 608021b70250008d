#include "runner/run/ready_game.hpp"

#include <algorithm>

#include "os/system.hpp"
#include "runner/run/excerpts.hpp"
#include "runner/run/tracing.hpp"

namespace modproof {

Lacks ReadyGame::run(const PlannedTest& planned, TestResult& result, bool another_follows) {
  os::heed_interrupt();
  const TestResult blank = result;
  Names failures;
  TestEnd end;
  do {
    TestResult next = blank;
    next.reason.clear();
    next.attempts = failures.size() + 1;
    next.earlier_failures = failures;
    end = attempt(planned, next, another_follows);
    if (end.lacked) {
      result = blank;
      return end.lacked;
    }
    next.cut_for_display();
    result = std::move(next);
    failures.push_back(result.reason);
  } while (result.status == Status::fail && failures.size() <= context_.retries);
  if (!end.was_stopped && may_replay(planned, result)) film(planned, blank, result, another_follows);
  if (result.status != Status::pass) add_excerpts(planned, end.offset, result);
  const std::lock_guard lock(context_.mutex);
  context_.observer.on_test_done(result);
  return {};
}

// On the real clock no replay would be the same, and in a window somebody has seen it all.
bool ReadyGame::may_replay(const PlannedTest& planned, const TestResult& result) {
  const Plan& plan = context_.plan;
  const Pack& pack = plan.workspace->pack;
  if (result.status != Status::fail || !result.trace || !spec_.graphics || planned.measures_frames ||
      !pack.timing.has_virtual_clock || pack.lack_of("capture") || plan.options.headed ||
      frames_to_film(*result.trace).empty())
    return false;
  // What has ended the game may not come again, and the replay would then go on for all of the test's time.
  constexpr double longest_s = 3600;
  if (result.crash && planned.test->body->timeout_s > longest_s) return false;
  const std::lock_guard lock(context_.mutex);
  if (context_.replays_left == 0) return false;
  --context_.replays_left;
  return true;
}

void ReadyGame::film(const PlannedTest& planned, TestResult replay, TestResult& result, bool another_follows) {
  Trace& trace = result.trace.value();
  const TestRules rules{
      .denies_warnings = context_.rules.denies_warnings, .draws_all = true, .film = frames_to_film(trace)};
  replay.reason.clear();
  bool keeps_start = false;
  try {
    std::unique_ptr<Game> game = next_game(another_follows);
    game->log().write_line(fmt::format("[modproof] replay {}/{}", result.suite, result.title()));
    run_test(*game, planned, context_.plan.workspace->pack, true, rules, replay);
    game.reset();
    keeps_start = start_->settle_replay(replay);
    if (replay.trace) trace.film = replay.trace->film;
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    replay.trace.reset();
    replay.reason = os::describe(error);
  }
  replay.cut_for_display();
  trace.replay_differs = difference_of_replay(result, replay);
  if (!keeps_start) stop();
}

TestEnd ReadyGame::attempt(const PlannedTest& planned, TestResult& result, bool another_follows) {
  bool keeps_start = false;
  TestEnd end;
  try {
    std::unique_ptr<Game> game = next_game(another_follows);
    result.batch = record_.value().index;
    {
      const std::lock_guard lock(context_.mutex);
      context_.observer.on_test_begun(result);
    }
    const double begun_ms = os::real_ms();
    game->log().write_line(fmt::format("[modproof] test {}/{}", result.suite, result.title()));
    end = run_test(*game, planned, context_.plan.workspace->pack, spec_.graphics, context_.rules, result);
    game.reset();
    result.ms = os::real_ms() - begun_ms;
    keeps_start =
        context_.rules.is_trial ? start_->settle_replay(result) : start_->settle(planned, result, end.is_unspoilt);
    take_notes();
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    result.status = Status::error;
    result.reason = os::describe(error);
    if (failure_) {
      result.batch = failure_->first;
      result.crash = failure_->second.crash;
      result.log_tail = failure_->second.log_tail;
      result.is_refused = failure_->second.is_refused;
    }
  }
  if (!keeps_start) stop();
  return end;
}

std::unique_ptr<Game> ReadyGame::next_game(bool another_follows) {
  while (true) {
    if (!start_ && !failure_) start();
    if (failure_) throw failure_->second;
    if (std::unique_ptr<Game> game = start_->next_game(another_follows)) return game;
    stop();
  }
}

void ReadyGame::start() {
  const Plan& plan = context_.plan;
  BatchResult& record = record_.emplace(
      BatchResult{.env = plan.options.attach ? "attached" : spec_.environment.label(), .graphics = spec_.graphics});
  for (const Addon* addon : spec_.addons) record.addons.push_back(addon->id);
  {
    const std::lock_guard lock(context_.mutex);
    record.index = planned_index_ ? *std::exchange(planned_index_, std::nullopt) : ++context_.last_index;
    context_.observer.on_start(
        plan.options.attach
            ? fmt::format("to listen on UDP port {}", plan.workspace->pack.telemetry.value().port_in_use())
            : record.env);
  }
  started_ms_ = os::real_ms();
  try {
    start_ = context_.make_start({spec_, batch_folder(context_.report.folder, record.index), isolation_,
                                  serves_several_ || context_.retries > 0, context_.hang_timeout_ms});
    start_->get_ready();
    record.ready_ms = os::real_ms() - started_ms_;
    if (start_->facts.lacks_copies) isolation_ = Isolation::fresh;
    take_notes();
  } catch (const StartFailed& failure) {
    failure_.emplace(record.index, failure);
  } catch (const std::runtime_error& error) {
    failure_.emplace(record.index, StartFailed(shortened(os::describe(error), longest_reason)));
  }
}

void ReadyGame::take_notes() {
  const std::lock_guard lock(context_.mutex);
  context_.report.game_build = start_->facts.build;
  for (const std::string& note : std::exchange(start_->facts.notes, {})) add_once(context_.report.notes, note);
}

void ReadyGame::stop() {
  if (!record_) return;
  if (start_) {
    record_->sandbox = start_->facts.guards;
    record_->renderer = start_->facts.renderer;
  }
  start_.reset();
  record_->ms = os::real_ms() - started_ms_;
  record_->isolation = isolation_names().at(static_cast<std::size_t>(isolation_));
  const std::lock_guard lock(context_.mutex);
  context_.report.batches.push_back(*std::exchange(record_, std::nullopt));
}

}  // namespace modproof
