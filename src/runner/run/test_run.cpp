#include "runner/run/test_run.hpp"

#include <span>

#include "os/system.hpp"
#include "runner/run/continuing_game.hpp"
#include "runner/run/frame_check.hpp"
#include "runner/run/tracing.hpp"

namespace modproof {
namespace {

class TestRun : Evidence, Director {
 public:
  TestRun(Game& game, const PlannedTest& planned, const Pack& pack, const TestRules& rules, TestResult& result)
      : game_(game),
        continuing_(game, pack),
        planned_(planned),
        body_(*planned.test->body),
        pack_(pack),
        result_(result),
        // The frame of a test that is expected to fail is known to be wrong.
        frames_(planned.suite->file.parent_path(), body_.expect_fail.empty() ? rules.frame_updates : nullptr,
                result.gathered.frames),
        denies_warnings_(rules.denies_warnings) {}

  // Only the last line here makes a test pass.
  void run(const Game::Watching& watching) {
    game_.begin(watching, time_left_ms());
    bool goes_on = true;
    for (std::size_t i = 0; i < body_.steps.size() && goes_on; ++i) goes_on = perform(i);
    tracing_.note_step();
    is_at_own_work_ = true;
    if (goes_on) judge_checks(body_.checks, "");
    place_ = "the frames that close the test";
    is_at_own_work_ = true;
    Game::Outcome closing = continuing_.end(result_.status == Status::not_run);
    closing.game_ms = result_.game_ms;
    const bool is_refused = result_.is_refused;
    absorb(std::move(closing), place_);
    result_.is_refused = is_refused;
    place_.clear();
    judge_log();
    if (const auto mismatch = result_.status == Status::not_run ? frames_.write_updates() : std::nullopt) {
      blame(Status::fail, mismatch->describe());
      result_.failures.push_back(*mismatch);
    }
    if (result_.status == Status::not_run) result_.status = Status::pass;
  }

  void judge_log() {
    if (std::exchange(has_judged_log_, true)) return;
    for (const bool of_start_up : {true, false}) {
      for (const Complaint& complaint : continuing_.complaints(of_start_up, body_.allowed_lines)) {
        if (!complaint.is_fault) add_once(result_.warnings, complaint.line);
        if (!complaint.is_fault && !denies_warnings_) continue;
        const char* kind = complaint.is_fault ? "fault" : "warning, with --deny-warnings";
        is_at_own_work_ = !of_start_up && complaint.is_fault;
        blame(Status::fail, fmt::format("the game logged a {}: {}", kind, complaint.line));
        result_.failures.push_back({"the log", fmt::format("no {}", kind), complaint.line});
      }
    }
  }

  void blame(Status status, const std::string& reason) {
    has_slipped_ = has_slipped_ || !is_at_own_work_ || reason.starts_with("the game was killed");
    if (result_.status != Status::error) result_.status = status;
    result_.reason += (result_.reason.empty() ? "" : "\n") + shortened(reason, longest_reason);
  }

  // Whether something has failed that is none of the test's own steps and checks.
  bool has_slipped() const { return has_slipped_; }
  std::uint32_t blamed_offset() const { return blamed_offset_; }
  const TraceReader& tracing() const { return tracing_; }
  Lacks lacked() const { return lacked_; }
  bool is_down() const { return continuing_.is_down(); }

  void keep_steps_log() {
    constexpr std::size_t most_lines = 20;
    const auto [record, offset] = std::exchange(step_in_hand_, {});
    if (record == nullptr) return;
    record->log = game_.log().tail({offset, game_.log().size()}, most_lines);
  }

  // Where the test stands, for a message: "step 2 (wait)".
  const std::string& place() const { return place_; }

 private:
  const Gathered& gathered() const override { return result_.gathered; }
  Json read(const std::string& path) override { return continuing_.read(path); }
  std::size_t count_events(const std::string& name) override { return continuing_.count_events(name); }
  std::size_t count_lines(const Pattern& pattern) override { return game_.count_lines(pattern); }
  std::vector<double> frame_costs_ms() override { return game_.frame_costs_ms(); }

  std::optional<Mismatch> compare(const FrameCheck& check) override {
    // A missing picture is not the failure that it expects.
    if (!body_.expect_fail.empty() && !fs::exists(planned_.suite->file.parent_path() / check.matches))
      throw invalid_request("{} does not exist, and a test with expect_fail writes no picture", check.matches);
    return frames_.compare(check);
  }

  void note_bound(const std::string& series, const char* label, double value) override {
    result_.bounds[series][label] = value;
  }

  double time_left_ms() const { return body_.timeout_s * 1000 - result_.game_ms + 0.001; }
  Limit limit_of_step() const {
    const double own_ms = body_.steps[step_number_].limit_ms(pack_);
    if (own_ms < time_left_ms()) return Limit::of_step(own_ms);
    return {time_left_ms() - 0.002, fmt::format("the test's timeout_s is {:g} s of game time", body_.timeout_s)};
  }

  bool is_quit_expected() const {
    for (const Step& step : std::span(body_.steps).subspan(step_number_)) {
      if (step.action->manner() == Action::Manner::awaits_quit) return true;
      if (step.action->manner() == Action::Manner::restarts) break;
    }
    return false;
  }

  bool leave_to_game() override {
    Game::Outcome outcome =
        continuing_.perform(body_.steps[step_number_], limit_of_step(), body_.is_lenient || is_quit_expected());
    if (body_.is_lenient && !outcome.error.empty() && !outcome.lacked) {
      declined_ = shortened(std::exchange(outcome.error, {}), longest_sample);
      outcome.mismatches.clear();
    }
    return absorb(std::move(outcome), place_);
  }

  bool judge_now(const Checks& checks) override {
    continuing_.note_step();
    return judge_checks(checks, place_ + ": ");
  }

  bool restart(bool changes_variant) override {
    const StartSpec* change = changes_variant ? planned_.changes.at(changes_made_++).get() : nullptr;
    const double limit_s = body_.steps[step_number_].timeout_s.value_or(default_step_timeout_s);
    return absorb(continuing_.restart(change, Limit::of_step(limit_s * 1000)), place_);
  }

  bool run_function(const std::string& name) override {
    PlannedFunction function = planned_.functions.at(functions_run_++);
    // In a script, the function is the test.
    const std::string own_place = planned_.suite->is_script() ? "" : "fn " + name;
    for (internal::FunctionCall& call = function.call;; ++call.part) {
      place_ = own_place;
      Game::Outcome outcome = continuing_.run_function(call, limit_of_step());
      const Json data = outcome.result.is_object() ? outcome.result.value("data", Json()) : Json();
      if (!absorb(std::move(outcome), place_)) return false;
      if (data.is_null()) return true;
      if (result_.status != Status::not_run) return false;
      call.data = data.get<std::string>();
      place_ = own_place.empty() ? "the restart" : "the restart of " + own_place;
      if (!restart(std::exchange(function.changes_variant, false))) return false;
    }
  }

  bool perform(std::size_t index) {
    const Step& step = body_.steps[index];
    StepResult& record = result_.steps[index];
    record.at_game_ms = result_.game_ms;
    record.status = Status::fail;  // as it stays if the game is lost meanwhile
    place_ = fmt::format("step {} ({})", index + 1, step.verb);
    step_number_ = index;
    tracing_.note_step();
    if (result_.status == Status::not_run) blamed_offset_ = step.offset;
    is_at_own_work_ = index >= body_.setup_steps;
    step_in_hand_ = {&record, game_.log().size()};
    const std::size_t failures = result_.failures.size();
    const bool worked = step.action->direct(*this);
    place_.clear();
    keep_steps_log();
    record.status = worked && result_.failures.size() == failures ? Status::pass : result_.status;
    if (const std::string why = std::exchange(declined_, {}); !why.empty()) {
      record.status = Status::skipped;
      result_.warnings.push_back(fmt::format("{}{}: {}", passed_over, index + 1, why));
    }
    record.game_ms = result_.game_ms - record.at_game_ms;
    if (result_.status == Status::not_run) blamed_offset_ = 0;
    return worked;
  }

  // True if the step ran to its end.
  bool absorb(Game::Outcome outcome, const std::string& place) {
    result_.game_ms = outcome.game_ms;
    lacked_ |= outcome.lacked;
    result_.gathered.take_from(std::move(outcome.gathered));
    result_.is_refused = result_.status == Status::not_run && is_refusal(outcome);
    const std::string prefix = place.empty() ? "" : place + ": ";
    // What Lua says of a mistake, at a line that the test's author wrote.
    static const Pattern slip(R"(\A(\S*\.test\.lua|console):\d+: (attempt to|bad argument|luassert: unknown))");
    has_slipped_ = has_slipped_ || slip.found_in(outcome.error.substr(0, longest_reason));
    bool is_explained = outcome.error.empty();
    for (Mismatch& mismatch : outcome.mismatches) {
      is_explained = is_explained || mismatch.describe() == outcome.error;
      const bool repeats_place = place == mismatch.check || place == "the " + mismatch.check ||
                                 place.ends_with("(" + mismatch.check + ")");
      blame(Status::fail, prefix + (repeats_place ? mismatch.contrast() : mismatch.describe()));
      result_.failures.push_back(std::move(mismatch));
    }
    if (!is_explained) {
      blame(outcome.cause == Cause::failed ? Status::fail : Status::error, prefix + outcome.error);
      if (outcome.cause == Cause::failed)
        result_.failures.push_back({place.empty() ? "the test" : place, "it to work", outcome.error});
    }
    return outcome.error.empty();
  }

  bool judge_checks(const Checks& checks, const std::string& prefix) {
    const Judgement judgement = judge(checks, *this);
    if (!judgement.holds() && result_.status == Status::not_run) blamed_offset_ = judgement.offset;
    for (const std::string& error : judgement.errors) blame(Status::error, prefix + error);
    for (const Mismatch& mismatch : judgement.mismatches) {
      blame(Status::fail, prefix + mismatch.describe());
      result_.failures.push_back(mismatch);
    }
    return judgement.holds();
  }

  Game& game_;
  ContinuingGame continuing_;
  const PlannedTest& planned_;
  const TestBody& body_;
  const Pack& pack_;
  TestResult& result_;
  FrameJudge frames_;
  TraceReader tracing_{game_};
  std::uint32_t blamed_offset_ = 0;
  bool denies_warnings_;
  bool is_at_own_work_ = false;
  bool has_slipped_ = false;
  bool has_judged_log_ = false;
  Lacks lacked_;
  std::size_t step_number_ = 0;
  std::size_t functions_run_ = 0;
  std::size_t changes_made_ = 0;
  std::string place_;
  std::string declined_;                                  // why, of the step in hand of a lenient test
  std::pair<StepResult*, std::uint64_t> step_in_hand_{};  // with the log's size at its start
};

// The verdict stands, whatever becomes of this.
void capture_last_frame(Game& game, const Pack& pack, TestResult& result) {
  constexpr double limit_ms = 1000;
  try {
    result.gathered.frames.merge(
        game.perform(Step::of({{"capture", "last frame"}}, pack), Limit::of_step(limit_ms)).gathered.frames);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

// Likewise. An adapter need not have the command, and then the step is an error that nobody sees.
void add_map(Game& game, const Pack& pack, TestResult& result) {
  constexpr double limit_ms = 1000;
  if (!pack.has_adapter()) return;
  try {
    const Step ask = Step::of({{"command", "adapter.map"}, {"as", "map"}}, pack);
    result.map = PlaceMap::read(game.perform(ask, Limit::of_step(limit_ms)).gathered.values["map"]);
  } catch (const Json::exception& error) {
    result.warnings.push_back(fmt::format("adapter.map has answered no map: {}", error.what()));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
  if (result.map && !result.map->finding.empty()) result.reason += "\n" + result.map->finding;
}

Game::Watching watching_of(const PlannedTest& planned, const TestRules& rules) {
  const TestBody& body = *planned.test->body;
  Game::Watching watching{planned.measures_frames,
                          rules.draws_all || body.needs.looks || body.graphics.value_or(false),
                          {.is_on = rules.traces, .is_kept = rules.keeps_traces, .film = rules.film}};
  Names& paths = watching.trace.paths;
  for (const Needs::Need& need : body.needs.all) {
    if (need.kind != Needs::Need::Kind::value || paths.size() == TraceState::most_paths) continue;
    const std::string& path = need.names.at(0);
    if (!body.needs.stored.contains(path)) add_once(paths, path);
  }
  return watching;
}

void apply_expectation(const std::string& expected_failure, bool has_slipped, TestResult& result) {
  if (result.status == Status::fail && has_slipped) {
    result.status = Status::error;
    result.reason = "this is not the failure of a step or check that expect_fail stands for: " + result.reason;
  } else if (result.status == Status::fail) {
    result.status = Status::pass;
    result.reason = fmt::format("failed as expected ({}): {}", expected_failure, result.reason);
  } else if (result.status == Status::pass) {
    result.status = Status::fail;
    result.reason = fmt::format("it passed, but expect_fail says \"{}\": remove expect_fail", expected_failure);
    result.failures.push_back({"expect_fail", "a failure", "a pass"});
  }
}

}  // namespace

TestEnd run_test(Game& game, const PlannedTest& planned, const Pack& pack, bool has_graphics,
                 const TestRules& rules, TestResult& result) {
  TestRun run(game, planned, pack, rules, result);
  const TestBody& body = *planned.test->body;
  TestEnd end;
  try {
    run.run(watching_of(planned, rules));
  } catch (const GameLost& lost) {
    end.was_stopped = lost.was_stopped;
    run.blame(Status::fail, run.place().empty() ? lost.what() : fmt::format("{} in {}", lost.what(), run.place()));
    result.failures.push_back({"no_crash", "the game and its mods to keep running", lost.what()});
    result.crash = lost.crash;
    run.keep_steps_log();
    result.is_refused = false;
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    run.blame(Status::error, error.what());
  }
  if ((run.lacked().pad || (run.lacked().graphics && !rules.draws_all)) && (has_graphics || !body.graphics))
    return {.lacked = run.lacked()};
  end.is_unspoilt = result.status == Status::pass && !run.is_down();
  end.offset = run.blamed_offset();
  if (!planned.test->body->expect_fail.empty())
    apply_expectation(planned.test->body->expect_fail, run.has_slipped(), result);
  if (result.status != Status::pass || !rules.film.empty() || rules.keeps_traces)
    result.trace = run.tracing().read(result);
  if (result.status == Status::pass) return end;
  result.log_tail = game.log_tail();
  if (result.crash || rules.is_trial) return end;
  if (result.status == Status::fail && !run.is_down()) add_map(game, pack, result);
  if (rules.on_failure) {
    rules.on_failure(result, game.address());
  } else if (result.status == Status::fail && has_graphics && rules.film.empty() && !run.is_down() &&
             !pack.lack_of("capture")) {
    capture_last_frame(game, pack, result);
  }
  return end;
}

}  // namespace modproof
