#include <ranges>

#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "cli/verbs/inquiries.hpp"
#include "runner/explore/explore.hpp"
#include "runner/report/page.hpp"
#include "runner/report/text.hpp"
#include "runner/run/repeat_command.hpp"

namespace modproof::cli {
namespace {

class ExploreProgress : public ExploreObserver {
 public:
  explicit ExploreProgress(const InquiryFlags& flags) : flags_(flags) {}

  void on_news(const std::string& news) override { tell_user(news); }

  void on_trial(const Exploration& so_far, const std::string& name, std::size_t waiting) override {
    const double pause_ms = os::is_terminal(stderr) ? 100 : 5000;
    if (os::real_ms() < shown_ms_ + pause_ms) return;
    shown_ms_ = os::real_ms();
    flags_.show_progress(fmt::format("[{} tried, {} waiting, {} found] {}", so_far.tried.size(), waiting,
                                     so_far.report.tests.size(), name));
  }

  void on_finding(const TestResult& test) override {
    show_live_line("");
    if (flags_.json) return;
    print(fmt::format("FOUND {}\n    {}", one_line(test.id), test.reason.substr(0, test.reason.find('\n'))));
    for (const StepResult& step : test.steps) print("      " + shortened(step.source, 200));
  }

 private:
  const InquiryFlags& flags_;
  double shown_ms_ = -HUGE_VAL;
};

void print_exploration(const Exploration& result, const RunOptions& options) {
  constexpr std::size_t most_warnings = 20;
  const Report& report = result.report;
  for (const std::string& warning : result.warnings | std::views::take(most_warnings))
    print("warning: " + one_line(warning));
  if (result.warnings.size() > most_warnings)
    print(fmt::format("The page has {} more warnings.", result.warnings.size() - most_warnings));
  if (report.coverage) print("reached: " + report.coverage->share().text());
  if (!report.tests.empty())
    print(fmt::format("Each finding is a test. Move the file to the addon's tests/, or run: modproof run {}{}",
                      path_to_type(result.found_file.string()), options.flags_to_repeat));
  print(fmt::format("{}{}  ({})  page: {}", report.interrupted ? "interrupted: " : "", report.headline,
                    format_duration(report.ms), page_file(report.folder).string()));
}

}  // namespace

int run_explore(const InquiryFlags& flags) {
  const Names& paths = flags.request.paths;
  const std::unique_ptr<Workspace> workspace =
      Workspace::with_addons(paths.empty() ? Names{"."} : paths, flags.request.game);
  // The file of findings lies outside the addons, so its command must say where they are.
  InquiryFlags elsewhere = flags;
  GameChoice& choice = elsewhere.request.game;
  choice.game = choice.game.empty() ? workspace->pack.id : choice.game;
  choice.game_dir = workspace->game_dir;
  for (const Addon* addon : workspace->catalog.under_test())
    choice.addon_paths.insert(choice.addon_paths.begin(), addon->folder.string());
  const RunOptions options = elsewhere.options("explore");

  ExploreProgress progress(flags);
  const Exploration result = explore(*workspace, flags.request.seed, flags.actions, options, progress);
  show_live_line("");
  for (const std::string& error : result.report.errors) print_aside("modproof: " + error);
  flags.json ? print_json(result.to_json()) : print_exploration(result, options);
  return result.report.interrupted || result.report.tests.empty() ? result.report.exit_code() : exit_failed;
}

void add_explore(Flags program) {
  const Flags verb = program.verb("explore", "Looks for an addon's faults, and writes a test for each");
  InquiryFlags& options = options_for(verb, run_explore);
  options.run.hang_timeout_s = hang_timeout_of_explore_s;
  verb.list("paths", "PATH", options.request.paths, "Addons (default: .)");
  verb.number(
      "--actions", 0, 1'000'000'000, [&](std::int64_t n) { options.actions = static_cast<std::size_t>(n); },
      "How many random actions follow all that the addon brings (default: 2000)");
  options.add_to(verb);
}

}  // namespace modproof::cli
