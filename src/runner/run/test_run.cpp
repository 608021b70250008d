#include "runner/run/test_run.hpp"

#include "runner/run/frame_check.hpp"
#include "runner/session/client.hpp"

namespace modproof {
namespace {

class TestRun : Evidence {
 public:
  TestRun(Game& game, const PlannedTest& planned, const Pack& pack, const RunOptions& options, TestResult& result)
      : game_(game),
        planned_(planned),
        body_(*planned.test->body),
        pack_(pack),
        result_(result),
        // The frame of a test that is expected to fail is known to be wrong.
        frames_(planned.suite->file.parent_path(), body_.expect_fail.empty() ? options.frame_updates : nullptr,
                result.gathered.frames),
        denies_warnings_(options.denies_warnings) {}

  // Only the last line here makes a test pass.
  void run() {
    game_.begin(planned_.measures_frames, time_left_ms());
    bool goes_on = true;
    for (std::size_t i = 0; i < body_.steps.size() && goes_on; ++i) goes_on = perform(i);
    is_at_own_work_ = true;
    if (goes_on && !body_.function.empty()) {
      goes_on =
          absorb(game_.run_function(body_.function, time_left_ms(), test_limit_name()), "fn " + body_.function);
    }
    if (goes_on) judge_checks(body_.checks, "");
    place_ = "the frames that close the test";
    is_at_own_work_ = true;
    Game::Outcome closing = game_.end(result_.status == Status::not_run);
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
      for (const Complaint& complaint : game_.complaints(of_start_up, body_.allowed_lines)) {
        if (!complaint.is_fault) result_.warnings.push_back(complaint.line);
        if (!complaint.is_fault && !denies_warnings_) continue;
        const char* kind = complaint.is_fault ? "fault" : "warning, with --deny-warnings";
        is_at_own_work_ = !of_start_up && complaint.is_fault;
        blame(Status::fail, fmt::format("the game logged a {}: {}", kind, complaint.line));
        result_.failures.push_back({"the log", fmt::format("no {}", kind), complaint.line});
      }
    }
  }

  void blame(Status status, const std::string& reason) {
    // What Lua says of a mistake, at a line that the test's author wrote.
    static const Pattern slip(
        R"(\A[^:\n]*: (\S*\.test\.lua|console):\d+: (attempt to|bad argument)|\Athe game was killed)");
    has_slipped_ = has_slipped_ || !is_at_own_work_ || slip.found_in(reason.substr(0, longest_reason));
    if (result_.status != Status::error) result_.status = status;
    result_.reason += (result_.reason.empty() ? "" : "\n") + shortened(reason, longest_reason);
  }

  // Whether something has failed that is none of the test's own steps and checks.
  bool has_slipped() const { return has_slipped_; }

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
  Json read(const std::string& path) override { return game_.read(path); }
  std::size_t count_events(const std::string& name) override { return game_.count_events(name); }
  std::size_t count_lines(const Pattern& pattern) override { return game_.count_lines(pattern); }
  std::vector<double> frame_costs_ms() override { return game_.frame_costs_ms(); }

  std::optional<Mismatch> compare(const FrameCheck& check) override {
    // A missing picture is not the failure that it expects.
    if (!body_.expect_fail.empty() && !fs::exists(planned_.suite->file.parent_path() / check.matches))
      throw invalid_request("{} does not exist, and a test with expect_fail writes no picture", check.matches);
    return frames_.compare(check);
  }

  void note_bounds(const SeriesCheck& check) {
    const auto found = result_.gathered.series.find(check.name);
    if (found == result_.gathered.series.end() || found->second.empty() || !found->second[0].second.is_number())
      return;
    const auto first = found->second[0].second.get<double>();
    std::map<std::string, double>& bounds = result_.bounds[check.name];
    if (check.rises_by) bounds["ends at least at"] = first + *check.rises_by;
    if (check.falls_by) bounds["ends at most at"] = first - *check.falls_by;
    if (check.reaches) bounds["reaches"] = *check.reaches;
    if (check.always_between)
      bounds.insert(
          {{"always at least", check.always_between->min}, {"always at most", check.always_between->max}});
  }

  double time_left_ms() const { return body_.timeout_s * 1000 - result_.game_ms + 0.001; }
  std::string test_limit_name() const {
    return fmt::format("the test's timeout_s is {:g} s of game time", body_.timeout_s);
  }

  bool perform(std::size_t index) {
    const Step& step = body_.steps[index];
    StepResult& record = result_.steps[index];
    record.at_game_ms = result_.game_ms;
    record.status = Status::fail;  // as it stays if the game is lost meanwhile
    place_ = fmt::format("step {} ({})", index + 1, step.verb);
    bool worked = false;
    is_at_own_work_ = index >= body_.setup_steps;
    step_in_hand_ = {&record, game_.log().size()};
    if (const auto* checks = std::get_if<AssertStep>(&step.action)) {
      game_.note_step();
      worked = judge_checks(checks->checks, place_ + ": ");
    } else if (const double limit_ms = step.limit_ms(pack_); limit_ms < time_left_ms()) {
      worked = absorb(game_.perform(step, limit_ms, step_limit_name(limit_ms)), place_);
    } else {
      worked = absorb(game_.perform(step, time_left_ms() - 0.002, test_limit_name()), place_);
    }
    place_.clear();
    keep_steps_log();
    record.status = worked ? Status::pass : result_.status;
    record.game_ms = result_.game_ms - record.at_game_ms;
    return worked;
  }

  // True if the step ran to its end.
  bool absorb(Game::Outcome outcome, const std::string& place) {
    result_.game_ms = outcome.game_ms;
    result_.gathered.take_from(std::move(outcome.gathered));
    result_.is_refused = result_.status == Status::not_run && is_refusal(outcome);
    bool is_explained = outcome.error.empty();
    for (Mismatch& mismatch : outcome.mismatches) {
      is_explained = is_explained || mismatch.describe() == outcome.error;
      const bool repeats_place = place == mismatch.check || place.ends_with("(" + mismatch.check + ")");
      blame(Status::fail, fmt::format("{}: {}", place, repeats_place ? mismatch.contrast() : mismatch.describe()));
      result_.failures.push_back(std::move(mismatch));
    }
    if (!is_explained) {
      blame(outcome.cause == Cause::failed ? Status::fail : Status::error,
            fmt::format("{}: {}", place, outcome.error));
      if (outcome.cause == Cause::failed) result_.failures.push_back({place, "it to work", outcome.error});
    }
    return outcome.error.empty();
  }

  bool judge_checks(const std::vector<Check>& checks, const std::string& prefix) {
    const Judgement judgement = judge(checks, *this);
    for (const Check& check : checks) {
      if (const auto* series = std::get_if<SeriesCheck>(&check)) note_bounds(*series);
    }
    for (const std::string& error : judgement.errors) blame(Status::error, prefix + error);
    for (const Mismatch& mismatch : judgement.mismatches) {
      blame(Status::fail, prefix + mismatch.describe());
      result_.failures.push_back(mismatch);
    }
    return judgement.holds();
  }

  Game& game_;
  const PlannedTest& planned_;
  const TestBody& body_;
  const Pack& pack_;
  TestResult& result_;
  FrameJudge frames_;
  bool denies_warnings_;
  bool is_at_own_work_ = false;
  bool has_slipped_ = false;
  bool has_judged_log_ = false;
  std::string place_;
  std::pair<StepResult*, std::uint64_t> step_in_hand_{};  // with the log's size at its start
};

// The verdict stands, whatever becomes of this.
void capture_last_frame(Game& game, TestResult& result) {
  constexpr double limit_ms = 1000;
  try {
    const std::string name = "last frame";
    const Step step{"capture", CaptureStep{name}, std::nullopt, to_text(Json{{"capture", name}})};
    result.gathered.frames.merge(game.perform(step, limit_ms, step_limit_name(limit_ms)).gathered.frames);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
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

void run_with_retries(std::size_t retries, TestResult& result, const std::function<void(TestResult&)>& attempt) {
  const TestResult blank = result;
  Names failures;
  do {
    TestResult next = blank;
    next.reason.clear();
    next.attempts = failures.size() + 1;
    next.earlier_failures = failures;
    attempt(next);
    next.cut_for_display();
    result = std::move(next);
    failures.push_back(result.reason);
  } while (result.status == Status::fail && failures.size() <= retries);
}

bool run_test(Game& game, const PlannedTest& planned, const Pack& pack, const RunOptions& options,
              TestResult& result) {
  TestRun run(game, planned, pack, options, result);
  try {
    run.run();
  } catch (const GameLost& lost) {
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
  const bool is_unspoilt = result.status == Status::pass;
  if (!planned.test->body->expect_fail.empty())
    apply_expectation(planned.test->body->expect_fail, run.has_slipped(), result);
  if (result.status != Status::pass) result.log_tail = game.log_tail();
  if (result.status == Status::pass || result.crash) return is_unspoilt;
  if (options.on_failure) {
    options.on_failure(result, game.address());
  } else if (result.status == Status::fail && planned.spec->graphics && !pack.lack_of("capture")) {
    capture_last_frame(game, result);
  }
  return is_unspoilt;
}

}  // namespace modproof
