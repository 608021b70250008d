#include "runner/plan/plan.hpp"
#include "runner/plan/selection.hpp"
#include "support.hpp"

namespace modproof {
namespace {

class Suites : public testing::Test {
 protected:
  void SetUp() override {
    scratch_.write("my.mod/modproof.json",
                   R"({"id": "my.mod", "game": "supertuxkart", "options": [{"id": "grip", "default": 1}]})");
    scratch_.write("my.mod/karts/mine/kart.xml", "<kart/>");
  }

  void write(const std::string& tests, const std::string& defaults = R"({"env": {"kind": "boot"}})",
             const std::string& name = "s") {
    scratch_.write(
        "my.mod/tests/" + name + ".test.json",
        fmt::format(R"({{"schema": 1, "suite": "{}", "defaults": {}, "tests": [{}]}})", name, defaults, tests));
  }

  Workspace& load() {
    workspace_ =
        Workspace::with_suites({(scratch_.path / "my.mod").string()}, {racing_pack().folder.string(), "", {}});
    return *workspace_;
  }

  std::string errors_of(const std::string& members) {
    write(fmt::format(R"({{"id": "t", {}}})", members));
    return error_of([&] { load(); });
  }

  // The ids in each batch.
  std::vector<Names> batches(const PlanOptions& options = {}) {
    const Plan plan = Plan::make(load(), {}, options);
    std::vector<Names> all;
    for (const Batch& batch : plan.batches) {
      all.emplace_back();
      for (const std::size_t test : batch.tests) all.back().push_back(plan.tests[test].test->id);
    }
    return all;
  }

  static std::string idle(const std::string& id, const std::string& more = "") {
    return fmt::format(R"({{"id": "{}", {} "assert": [{{"no_crash": true}}]}})", id, more);
  }

 private:
  Scratch scratch_;
  std::unique_ptr<Workspace> workspace_;
};

TEST_F(Suites, EachMistakeIsNamedWithItsPath) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {R"("env": {"kind": "bot"}, "fn": "f")",
       R"(tests[0] (t).env.kind: unknown kind "bot": did you mean "boot"?)"},
      {R"("env": {"kind": "benchmark"}, "fn": "f")", R"(env: the key "track" is missing)"},
      {R"("env": {"kind": "time_trial", "laps": 0}, "fn": "f")", "env.laps: must be from 1 to 100, got 0"},
      {R"("env": {"kind": "time_trial", "laps": 1.5}, "fn": "f")", "expected a whole number"},
      {R"("env": {"kind": "time_trial", "mode": "grand_prix"}, "fn": "f")", R"(unknown key "mode")"},
      {R"("steps": [])", "this test does nothing"},
      {R"("steps": [{"wait": {"ms": 1}, "home": true}])", "one step has one kind"},
      {R"("steps": [{"wait": {"ms": 1, "settle_ms": 2}}])", R"(steps[0].wait.settle_ms: unknown key)"},
      {R"("steps": [{"wait": {"value": "a"}}])", "there is no condition"},
      {R"("steps": [{"read": "car[0", "as": "a"}])", "is no value path"},
      {R"("steps": [{"read": "a"}])", R"(the key "as" is missing)"},
      {R"("steps": [{"sample": {"read": "a", "as": "b", "every_ms": 1, "for_s": 1000}}])", "1,000,000 samples"},
      {R"("steps": [{"pad": {"ms": 5}}])", "add press, axis or release"},
      {R"("steps": [{"home": false}])", "expected true"},
      {R"("steps": [{"advance": {"day": 1}}])", R"(did you mean "days"?)"},
      {R"("assert": [{"log": "("}])", "not a valid regular expression"},
      {R"("assert": [{"log": "a", "count": 1, "min": 1}])", "either count, or min and max"},
      {R"("assert": [{"value": "a", "between": [2, 1]}])", "lower bound comes first"},
      {R"("assert": [{"series": "a"}])", "there is no condition"},
      {R"("assert": [{"perf": {"p99_ms": {}}}])", "add max or min"},
      {R"("assert": [{"no_crash": false}])", "takes only true"},
      {R"("assert": [{"frame": "a", "matches": "../a.png"}])", "in the suite's folder"},
      {R"("fn": "f", "settings": {"my.mod": {"grp": 2}})", R"(unknown setting "grp": did you mean "grip"?)"},
      {R"("fn": "f", "settings": {"my.mod": {"grip": true}})", "expected a number"},
      {R"("fn": "f", "settings": {"my.mdo": {"grip": 2}})", R"(did you mean "my.mod"?)"},
      {R"("fn": "f", "matrix": {"track": ["a"]})", R"(did you mean "env.track"?)"},
      {R"("fn": "f", "matrix": {"env.track": []})", "would never run"},
      {R"("fn": "f", "matrix": {"settings.grip": [1, 1]})", "another test has the id"},
      {R"("fn": "f", "skip": true)", "expected text in quotes"},
  };
  for (const auto& [members, message] : mistakes) {
    const std::string errors = errors_of(members);
    EXPECT_THAT(errors, HasSubstr(message));
    EXPECT_EQ(errors.find(": error: "), errors.rfind(": error: ")) << "one mistake, one error:\n" << errors;
  }
}

TEST_F(Suites, ReportsEveryErrorOfEveryFile) {
  write(R"({"id": 1, "fn": "f"}, {"id": "b", "fn": "f", "tag": []})");
  write(idle("c", R"("fresh": 1,)"), "{}", "other");
  const std::string errors = error_of([&] { load(); });
  for (const char* part : {"tests[0].id", "(b).tag", "(c).fresh", R"("env" is missing)"})
    EXPECT_THAT(errors, HasSubstr(part));
}

TEST_F(Suites, ChecksADefaultThatNoTestUses) {
  write(idle("a", R"("env": {"kind": "boot"},)"), R"({"env": {"kind": "benchmark", "lpas": 1}})");
  const std::string errors = error_of([&] { load(); });
  EXPECT_THAT(errors, HasSubstr("defaults.env.lpas"));
  EXPECT_THAT(errors, testing::Not(HasSubstr("is missing")));
}

TEST_F(Suites, ACheckThatCannotFailSpoilsOnlyItsOwnTest) {
  write(
      R"({"id": "void", "assert": [{"log": "a", "min": 0}]}, {"id": "real", "assert": [{"log": "a", "max": 0}]})");
  const Plan plan = Plan::make(load(), {}, {});
  EXPECT_THAT(plan.tests[0].obstacle, HasSubstr("cannot fail"));
  EXPECT_EQ(plan.tests[1].obstacle, "");
}

TEST_F(Suites, AppliesDefaultsAndTheMatrix) {
  write(R"({"id": "t", "env": {"laps": 2}, "steps": [{"wait": {"ms": 60000}}],
            "matrix": {"env.track": ["a", "b"], "settings.my.mod.grip": [3, 4]}}, )" +
            idle("u", R"("env": {"kind": "benchmark", "track": "c"}, "timeout_s": 5,)"),
        R"({"timeout_s": 9, "env": {"kind": "benchmark", "track": "x", "cars": 8}, "setup": [{"home": true}],
            "settings": {"my.mod": {"grip": 2}}})");
  const std::vector<modproof::Test>& tests = load().suites[0].tests;
  ASSERT_EQ(tests.size(), 5U);
  EXPECT_EQ(tests[3].id, "t[track=b,grip=4]");
  EXPECT_EQ(tests[3].environment.label(), "benchmark b 2 laps 8 cars");
  EXPECT_EQ(tests[3].settings["my.mod"]["grip"], 4);
  EXPECT_EQ(tests[3].body->timeout_s, 9);
  EXPECT_EQ(tests[3].body->steps[0].verb, "home");
  EXPECT_EQ(tests[3].body->steps[1].limit_ms(racing_pack()), 90'000);
  EXPECT_EQ(tests[4].environment.label(), "benchmark c 3 laps 4 cars");
  EXPECT_EQ(tests[4].settings["my.mod"]["grip"], 2);
}

TEST_F(Suites, TestsShareAStartOnlyIfAllThatMattersIsEqual) {
  write(
      join({idle("plain"), idle("fresh", R"("fresh": true,)"), idle("bare", R"("addons": [],)"),
            idle("set", R"("settings": {"my.mod": {"grip": 2}},)"), idle("seen", R"("steps": [{"capture": "a"}],)"),
            idle("short", R"("env": {"kind": "time_trial"},)")}));
  write(join({idle("default", R"("settings": {"my.mod": {"grip": 1}},)"),
              idle("long", R"("env": {"driver": "tux", "mode": "time_trial", "kind": "session"},)")}),
        R"({"env": {"kind": "boot"}})", "t");
  EXPECT_THAT(batches(), ElementsAre(Names{"plain", "default"}, Names{"fresh"}, Names{"bare"}, Names{"set"},
                                     Names{"seen"}, Names{"short", "long"}));
}

TEST_F(Suites, OnlyAnExplicitJobCountSplitsAGroupAndByWork) {
  write(join({idle("long", R"("steps": [{"wait": {"ms": 90000}}],)"), idle("a"), idle("b"), idle("c")}));
  EXPECT_EQ(batches().size(), 1U);
  EXPECT_THAT(batches({.jobs = 2}), ElementsAre(Names{"long"}, Names{"a", "b", "c"}));
}

TEST_F(Suites, TagsAndIdsAreAnded) {
  write(join({idle("a", R"("tags": ["x"],)"), idle("b", R"("tags": ["y"],)"),
              idle("c", R"("matrix": {"settings.grip": [1]},)")}));
  EXPECT_THAT(batches({{.tags = {"x", "y"}}}), ElementsAre(Names{"a", "b"}));
  EXPECT_THAT(batches({{.tags = {"y"}, .ids = {"s/b"}}}), ElementsAre(Names{"b"}));
  EXPECT_THAT(error_of([&] { batches({{.tags = {"y"}, .ids = {"a", "s/b"}}}); }), HasSubstr("--id a has none"));
  EXPECT_THAT(error_of([&] { batches({{.tags = {"x", "z"}}}); }), HasSubstr(R"(unknown tag "z")"));
  EXPECT_THAT(batches({{.ids = {"c"}}}), ElementsAre(Names{"c[grip=1]"}));
  EXPECT_THAT(error_of([&] { batches({{.tags = {"y"}, .ids = {"a"}}}); }), HasSubstr("no test has both"));
}

TEST(Shards, KeepGroupsWholeUnlessOneIsTooLarge) {
  EXPECT_THAT(assign_shards({0, 1, 0, 1, 2, 2}, 3), ElementsAre(0, 1, 0, 1, 2, 2));
  EXPECT_THAT(assign_shards({0, 0, 0, 0, 0, 1}, 2), ElementsAre(0, 0, 0, 1, 1, 1));
}

TEST(Versions, FollowTheirComparisons) {
  for (const char* wanted : {"", "*", "1.2", ">=1.10", ">= 1.2, <2", "^1.0", "~1.10", "=1.10.3"}) {
    EXPECT_TRUE(version_satisfies("1.10.3", wanted)) << wanted;
  }
  for (const char* wanted : {"1.11", ">1.10.3", "<1.2", "^0.9", "~1.9", "=1.10", "latest"}) {
    EXPECT_FALSE(version_satisfies("1.10.3", wanted)) << wanted;
  }
}

}  // namespace
}  // namespace modproof
