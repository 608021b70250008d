#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "cli/verbs/inquiries.hpp"
#include "runner/report/text.hpp"

namespace modproof::cli {
namespace {

class CompareProgress : public RunObserver {
 public:
  explicit CompareProgress(const InquiryFlags& flags) : flags_(flags) {}
  void on_planned(const Plan& /*plan*/, const Report& report) override { side_ = report.run; }
  void on_test_done(const TestResult& test) override {
    flags_.show_progress(fmt::format("[{}] {}: {}", side_, test.title(), name_of(test.status)));
  }
  void on_news(const std::string& news) override { tell_user(news); }

 private:
  const InquiryFlags& flags_;
  std::string side_;
};

void print_comparison(const Comparison& result) {
  constexpr std::size_t most_of_a_test = 15;
  print(fmt::format("a is {}\nb is {}", result.labels[0], result.labels[1]));
  const auto shown = [](const Json& value) {
    return value.is_null() ? "nothing" : one_line(shortened(display(value), 200));
  };
  std::size_t count = 0;
  for (std::size_t i = 0; i < result.differences.size(); ++i) {
    const Difference& one = result.differences[i];
    if (i == 0 || one.test != result.differences[i - 1].test) {
      count = 0;
      print(fmt::format("  {}{}", one.test.empty() ? "definitions" : one_line(one.test),
                        one.game_ms ? ", which parts at " + format_duration(*one.game_ms) : ""));
    }
    if (++count <= most_of_a_test)
      print(fmt::format("    {}\n      a: {}\n      b: {}", one_line(one.what), shown(one.a), shown(one.b)));
    if (count == most_of_a_test + 1) print("    The page has more.");
  }
  print(fmt::format("{}  page: {}", result.summary(), result.page.string()));
}

}  // namespace

int run_compare(const InquiryFlags& flags) {
  CompareProgress progress(flags);
  const Comparison result = compare(flags.request, flags.other, flags.options("compare"), progress);
  show_live_line("");
  for (const std::string& error : result.errors) print_aside("modproof: " + error);
  flags.json ? print_json(result.to_json()) : print_comparison(result);
  return result.exit_code();
}

void add_compare(Flags program) {
  const Flags verb =
      program.verb("compare", "Runs the tests on two variants, or reads two runs, and shows what differs");
  InquiryFlags& options = options_for(verb, run_compare);
  verb.list("paths", "PATH", options.request.paths,
            "Addons, folders of tests or suites (default: .); or else two runs");
  verb.list("--without", "ID", options.other.without, "The other variant lacks this addon");
  verb.text("--against", "DIR|GIT_REF", options.other.version, "The other variant has this version of the addon");
  verb.text("--against-game-dir", "DIR", options.other.game_dir, "The other variant has this build of the game");
  verb.list("-t,--tag", "TAG", options.request.plan.selection.tags, "Only tests with one of these tags");
  verb.list("--id", "ID", options.request.plan.selection.ids, "Only these tests, as id or suite/id");
  options.add_to(verb);
}

}  // namespace modproof::cli
