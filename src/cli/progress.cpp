#include "cli/progress.hpp"

#include <algorithm>
#include <span>

#include "cli/annotations.hpp"
#include "cli/common_flags.hpp"
#include "cli/terminal.hpp"
#include "runner/report/page.hpp"
#include "runner/report/text.hpp"

namespace modproof::cli {

void Progress::on_planned(const Plan& plan, const Report& report) {
  total_ = static_cast<std::size_t>(std::ranges::count_if(plan.tests, &PlannedTest::runs));
  notes_shown_ = report.notes.size();
  (json_ ? print_aside : print)("modproof: " + describe(plan));
  for (const std::string& note : report.notes) print_aside("note: " + note);
  for (const PlannedTest& test : plan.tests) {
    if (!test.obstacle.empty() && test.test->body->skip.empty())
      print_aside(fmt::format("{}: {}", one_line(test.test->id), test.obstacle));
  }
}

void Progress::show(const std::string& activity, bool only_live) const {
  const std::string line = fmt::format("[{}/{}{}] {}", done_, total_,
                                       failed_ > 0 ? fmt::format(", {} bad", failed_) : "", one_line(activity));
  if (!show_live_line(line) && !only_live) print_aside(line);
}

void Progress::on_test_done(const TestResult& test) {
  ++done_;
  if (test.status != Status::pass) ++failed_;
  show(fmt::format("{}: {}", test.title(), name_of(test.status)));
}

void Progress::on_news(const std::string& news) { tell_user(news); }

void Progress::finish(const Report& report) const {
  show_live_line("");
  for (const std::string& note : std::span(report.notes).subspan(notes_shown_)) print_aside("note: " + note);
  annotate(report);
  write_job_summary(report);
  print_report(report, report.folder, json_);
  if (report.count(Status::fail) > 0)
    print_aside("To see what went wrong, open " + page_file(report.folder).string());
}

}  // namespace modproof::cli
