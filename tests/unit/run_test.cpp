#include "fake_game.hpp"
#include "runner/report/merge.hpp"
#include "runner/run/execute.hpp"
#include "support.hpp"

namespace modproof {
namespace {

class Runs : public testing::Test, protected RunObserver {
 protected:
  void SetUp() override {
    os::set_variable("MODPROOF_DATA_DIR", (scratch_.path / "data").string().c_str());
    scratch_.write("mod/modproof.json",
                   R"({"id": "mod", "game": "supertuxkart", "options": [{"id": "grip", "default": 1}]})");
    scratch_.write("mod/karts/mine/kart.xml", "<kart/>");
    plan_options_.jobs = 1;
    options_.stop = world_.stop.get_token();
  }

  void TearDown() override { EXPECT_EQ(world_.live_starts, 0); }

  // Each test is what follows its id. A word among its steps stands for that command.
  Report run(const Names& tests) {
    Json suite{{"schema", 1}, {"suite", "s"}, {"defaults", {{"env", {{"kind", "boot"}}}}}};
    for (const std::string& members : tests) {
      Json test = Json::parse("{" + members + "}");
      test["id"] = fmt::format("t{}", suite["tests"].size() + 1);
      for (Json& step : test["steps"]) step = step.is_string() ? Json{{"command", step}} : step;
      suite["tests"].push_back(std::move(test));
    }
    scratch_.write("mod/tests/a.test.json", to_text(suite));
    const auto workspace =
        Workspace::with_suites({(scratch_.path / "mod").string()}, {racing_pack().folder.string(), "", {}});
    options_.out = (scratch_.path / fmt::format("out{}", ++runs_)).string();
    options_.make_start = [&](const StartOrder& order) {
      return std::make_unique<FakeStart>(world_, workspace->pack, order);
    };
    return execute(Plan::make(*workspace, variant_, plan_options_), options_, *this);
  }

  static std::string verdicts(const Report& report) {
    Names all;
    for (const TestResult& test : report.tests) all.emplace_back(name_of(test.status));
    return join(all, " ");
  }

  void on_test_done(const TestResult& test) override { done_.push_back(test.id); }

  const std::string passes_ = R"("steps": ["say"], "assert": [{"log": "hello", "count": 1}])";
  const std::string fails_ = R"("steps": ["say"], "assert": [{"value": "race.difficulty", "is": 9}])";
  const std::string crashes_ = R"("steps": ["crash"])";

  Scratch scratch_;
  FakeWorld world_;
  Variant variant_;
  PlanOptions plan_options_;
  RunOptions options_;
  Names done_;
  int runs_ = 0;
};

TEST_F(Runs, EachTestGetsItsOwnVerdictInOneStart) {
  const Report report =
      run({passes_, fails_, crashes_, R"("steps": ["slip"])", passes_ + R"(, "skip": "no")", passes_});
  EXPECT_EQ(verdicts(report), "pass fail fail error skipped pass");
  EXPECT_EQ(report.tests[1].reason, "value race.difficulty: expected 9, got 0");
  EXPECT_EQ(report.tests[2].crash.value_or(Crash()).signal, "SIGSEGV");
  EXPECT_EQ(report.exit_code(), exit_error);
  EXPECT_EQ(verdicts(Report::load(report.folder)), verdicts(report));
  EXPECT_THAT(done_, ElementsAre("t1", "t2", "t3", "t4", "t6"));
  EXPECT_EQ(world_.starts, 1);
}

TEST_F(Runs, NoStepFollowsOneThatFailed) {
  world_.failures_left = 1;
  const Report report = run({R"("steps": ["say", "flaky", "crash"])"});
  const auto& steps = report.tests[0].steps;
  EXPECT_THAT((std::vector{steps[0].status, steps[1].status, steps[2].status}),
              ElementsAre(Status::pass, Status::fail, Status::not_run));
  EXPECT_EQ(report.exit_code(), exit_failed);
}

TEST_F(Runs, ExpectFailStandsOnlyForAFailure) {
  const std::string known = R"(, "expect_fail": "known")";
  EXPECT_EQ(verdicts(run({fails_ + known, passes_ + known, R"("steps": ["slip"])" + known})), "pass fail error");
}

TEST_F(Runs, TheNearerLimitEndsAWait) {
  const Report report = run({R"("steps": [{"wait": {"log": "never"}, "timeout_s": 2}])",
                             R"("timeout_s": 3, "steps": [{"wait": {"ms": 1000}}, {"wait": {"log": "never"}}])"});
  EXPECT_EQ(verdicts(report), "fail fail");
  EXPECT_THAT(report.tests[0].reason, HasSubstr("the step's timeout_s is 2 s"));
  EXPECT_THAT(report.tests[1].reason, HasSubstr("the test's timeout_s is 3 s"));
  EXPECT_EQ(report.tests[0].game_ms, 2000);
  EXPECT_EQ(report.tests[1].game_ms, 3000);
}

TEST_F(Runs, AFailureIsTriedAgainAndAnErrorIsNot) {
  options_.retries = 2;
  world_.failures_left = 2;
  const Report report = run({R"("steps": ["flaky"])", fails_, R"("steps": ["slip"])"});
  EXPECT_EQ(verdicts(report), "pass fail error");
  EXPECT_TRUE(report.tests[0].is_flaky());
  EXPECT_THAT((std::vector{report.tests[0].attempts, report.tests[1].attempts, report.tests[2].attempts}),
              ElementsAre(3, 3, 1));
}

TEST_F(Runs, AStartThatFailsIsTriedOnceForAllItsTests) {
  world_.start_error = "no track";
  const Report report = run({passes_, passes_});
  EXPECT_EQ(verdicts(report), "error error");
  EXPECT_EQ(report.tests[1].reason, "no track");
  EXPECT_EQ(world_.starts, 1);
}

TEST_F(Runs, ASharedGameServesUntilATestFails) {
  plan_options_.isolation = Isolation::shared;
  EXPECT_EQ(verdicts(run({passes_, fails_, passes_, passes_})), "pass fail pass pass");
  EXPECT_EQ(world_.starts, 2);
}

TEST_F(Runs, WithoutCopiesEachTestGetsAStart) {
  world_.has_copies = false;
  const Report report = run({passes_, passes_, passes_});
  EXPECT_EQ(report.batches.size(), 3U);
  EXPECT_EQ(report.batches.back().isolation, "fresh");
}

TEST_F(Runs, ATestThatTurnsOutToLookRunsAgainWithGraphics) {
  const Report report = run({R"("steps": ["look"])", passes_});
  EXPECT_EQ(verdicts(report), "pass pass");
  EXPECT_THAT(done_, ElementsAre("t2", "t1"));
  EXPECT_TRUE(report.batches.at(report.tests[0].batch.value_or(0) - 1).graphics);
  EXPECT_EQ(report.tests[0].attempts, 1U);
}

TEST_F(Runs, WhatATestHasStoredOutlivesARestartAndTheGamesMemoryDoesNot) {
  const auto test = [](const char* before_restart) {
    return fmt::format(R"("steps": [{{"set": {{"race.difficulty": 2}}}}, {{"wait": {{"ms": 500}}}}, "{}",
        {{"read": "race.difficulty", "as": "was"}}, {{"restart": true}}, {{"wait": {{"ms": 500}}}}],
        "assert": [{{"value": "race.difficulty", "equals": "was"}}])",
                       before_restart);
  };
  const Report report = run({test("save"), test("say")});
  EXPECT_EQ(verdicts(report), "pass fail");
  EXPECT_EQ(report.tests[0].game_ms, 1000);
  EXPECT_EQ(world_.restarts, 2);
}

TEST_F(Runs, AGameMayQuitOnlyWhereTheTestExpectsIt) {
  const std::string quits = R"("steps": ["say", "quit", {"wait": {"event": "game.quit"}}])";
  const Report report = run({quits + R"(, "assert": [{"log": "hello"}])", R"("steps": ["quit"])",
                             R"("steps": [{"wait": {"event": "game.quit"}}])",
                             quits + R"(, "assert": [{"value": "race.difficulty", "is": 0}])",
                             R"("steps": ["reboot"], "assert": [{"event": "game.restart", "count": 1}])"});
  EXPECT_EQ(verdicts(report), "pass fail fail error pass");
  EXPECT_EQ(report.tests[1].reason, "the game quit in step 1 (command)");
}

TEST_F(Runs, ARestartLaysItsSettingsOverTheTests) {
  run({R"("settings": {"mod": {"grip": 2}}, "steps": [{"restart": {"settings": {"mod": {"grip": 4}}}}])"});
  ASSERT_EQ(world_.settings_seen.size(), 2U);
  EXPECT_EQ(world_.settings_seen[0]["mod"]["grip"], 2);
  EXPECT_EQ(world_.settings_seen[1]["mod"]["grip"], 4);
}

TEST_F(Runs, ACancelledRunReportsWhatHasRunAndIsNotGreen) {
  const Report report = run({passes_, R"("steps": ["cancel", {"wait": {"ms": 1000}}])", passes_});
  EXPECT_EQ(report.tests[0].status, Status::pass);
  EXPECT_EQ(report.count(Status::not_run), 2U);
  EXPECT_EQ(Report::load(report.folder).exit_code(), exit_interrupted);
  EXPECT_FALSE(os::interrupted()) << "only that run is over";
}

TEST_F(Runs, ShardsMergeToTheWholeRun) {
  const Names tests{passes_, fails_, passes_, crashes_, passes_};
  std::vector<fs::path> folders;
  for (std::size_t index = 1; index <= 3; ++index) {
    plan_options_.selection.shard = {index, 3};
    folders.push_back(run(tests).folder);
  }
  EXPECT_THAT(done_, testing::UnorderedElementsAre("t1", "t2", "t3", "t4", "t5"));
  EXPECT_EQ(verdicts(merge_reports(folders, scratch_.path / "all")), "pass fail pass fail pass");
}

}  // namespace
}  // namespace modproof
