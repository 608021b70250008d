#include "steps/check.hpp"

#include "support.hpp"

namespace modproof {
namespace {

class FixedEvidence : public Evidence {
 public:
  Gathered stored{{{"three", 3}, {"also", 3}, {"nan", "nan"}, {"pair", {{"a", 1}, {"b", 2}}}},
                  {{"up", {{0, 0.1}, {1, 9}, {2, 0.3}}}, {"odd", {{0, 1}, {1, nullptr}}}},
                  {}};

  const Gathered& gathered() const override { return stored; }
  Json read(const std::string& path) override { throw invalid_request("unknown value path {}", path); }
  std::size_t count_events(const std::string& /*name*/) override { return 2; }
  std::size_t count_lines(const Pattern& /*pattern*/) override { return 0; }
  std::vector<double> frame_costs_ms() override { return {4, 1, 3, 2}; }
};

Judgement judged(const std::string& checks) {
  FixedEvidence evidence;
  return judge(read_strictly(Json::parse("[" + checks + "]"), read_checks), evidence);
}

TEST(Checks, HoldAtTheirEdges) {
  for (const char* check :
       {R"({"value": "three", "between": [3, 3]})", R"({"value": "three", "between": [0, "also"]})",
        R"({"value": "three", "equals": 3.0})", R"({"value": "pair", "is": {"b": 2, "a": 1}})",
        R"({"event": "e", "count": 2})", R"({"event": "e", "max": 2})", R"({"log": "l", "max": 0})",
        R"({"series": "up", "rises_by": 0.2, "reaches": 9, "always_between": [0.1, 9]})",
        R"({"perf": {"p50_ms": {"min": 2, "max": 2}, "p99_ms": {"min": 4}, "max_ms": {"max": 4}}})"}) {
    EXPECT_EQ(judged(check).describe(), "") << check;
  }
}

TEST(Checks, SayWhatWasExpectedAndFound) {
  const std::vector<std::pair<const char*, const char*>> failures{
      {R"({"value": "three", "greater_than": "also"})", "value three: expected greater than 3 (also), got 3"},
      {R"({"value": "three", "is": "three"})", "value three: expected \"three\", got 3"},
      {R"({"value": "nan", "less_than": 1})", "value nan: expected less than 1, got nan"},
      {R"({"event": "e", "min": 3, "max": 4})", "event e: expected 3 to 4, got 2"},
      {R"({"log": "l"})", "log /l/: expected at least 1, got 0"},
      {R"({"series": "up", "rises_by": 1})",
       "series up: expected a rise by at least 1, got +0.2 (from 0.1 to 0.3)"},
      {R"({"series": "up", "always_between": [0, 5]})",
       "series up: expected always between 0 and 5, got 9 at 1 ms"},
      {R"({"series": "odd", "reaches": 0})", "series odd: expected numbers, got null at 1 ms"},
      {R"({"perf": {"p95_ms": {"max": 3}}})", "perf p95_ms: expected at most 3, got 4.0"},
  };
  for (const auto& [check, message] : failures) EXPECT_EQ(judged(check).describe(), message);
}

TEST(Checks, AreAllJudgedEvenIfOneCannotBe) {
  const Judgement judgement =
      judged(R"({"value": "thre", "is": 3}, {"value": "three", "equals": "menu"}, {"log": "l"})");
  EXPECT_THAT(judgement.errors, ElementsAre(HasSubstr("did you mean \"three\"?"), HasSubstr(R"("is": "menu")")));
  EXPECT_EQ(judgement.mismatches.size(), 1U);
}

}  // namespace
}  // namespace modproof
