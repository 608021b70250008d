#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "cli/verbs/inquiries.hpp"
#include "runner/bisect/bisect.hpp"
#include "runner/report/page.hpp"

namespace modproof::cli {
namespace {

class BisectProgress : public RunObserver {
 public:
  explicit BisectProgress(const InquiryFlags& flags) : flags_(flags) {}
  void on_news(const std::string& news) override { flags_.show_progress(news); }

 private:
  const InquiryFlags& flags_;
};

}  // namespace

int run_bisect(const InquiryFlags& flags) {
  const RunOptions options = flags.options("bisect");
  BisectProgress progress(flags);
  const Planned planned(flags.request, options, progress);
  const Bisection result = bisect(*planned.workspace, planned.plan, options, progress);
  show_live_line("");
  if (flags.json) {
    print_json({{"culprits", result.culprits},
                {"loaded", result.loaded},
                {"game_starts", result.game_starts},
                {"conclusion", result.conclusion}});
  } else {
    print(result.conclusion);
    if (result.loaded.size() > result.culprits.size()) print("Loaded for that: " + join(result.loaded));
    print(fmt::format("{}  page: {}", count_of(result.game_starts, "game start"),
                      page_file(result.report.folder).string()));
  }
  return result.exit_code();
}

void add_bisect(Flags program) {
  const Flags verb = program.verb("bisect", "Finds the addons that make a test fail");
  InquiryFlags& options = options_for(verb, run_bisect);
  verb.list("paths", "PATH", options.request.paths, "An addon, a folder of tests or a suite (default: .)");
  verb.list("--id", "TEST", options.request.plan.selection.ids, "The test, as id or suite/id");
  options.add_to(verb);
}

}  // namespace modproof::cli
