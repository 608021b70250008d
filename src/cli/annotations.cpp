#include "cli/annotations.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "cli/terminal.hpp"
#include "os/files/append_file.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"
#include "runner/report/text.hpp"

namespace modproof::cli {
namespace {

bool is_under_actions() { return os::variable("GITHUB_ACTIONS") == "true"; }

void mark(const fs::path& file, const std::string& line, const std::string& title, const std::string& message) {
  // GitHub wants the path in the repository, which may be checked out below the workspace.
  const fs::path workspace = os::normal_path(os::variable("GITHUB_WORKSPACE").value_or("."));
  fs::path top = workspace;
  for (fs::path up = os::normal_path(file); os::is_within(up, workspace) && up.has_relative_path();
       up = up.parent_path()) {
    if (std::error_code none; fs::is_directory(up / ".git", none)) top = up;
  }
  const auto property = [](const std::string& text) { return percent_escaped(text, "%\r\n:,"); };
  print_aside(fmt::format("::error file={},line={},title={}::{}",
                          property(os::normal_path(file).lexically_proximate(top).generic_string()), line,
                          property(title), percent_escaped(message, "%\r\n")));
}

bool is_bad(const TestResult& test) { return test.status == Status::fail || test.status == Status::error; }

// Markdown leaves a block of HTML alone for as long as that has no blank line.
std::string inert(const std::string& text) {
  return boost::replace_all_copy(markup_text(shortened(text, 1000)), "\n", "&#10;");
}

// GitHub takes 1 MiB at most.
std::string summary_of(const Report& report) {
  constexpr std::size_t most_listed = 50;
  std::string html =
      fmt::format("<h3>{} {}</h3><p>{} {}, seed {}</p>", report.exit_code() == 0 ? "&#9989;" : "&#10060;",
                  report.summary(), inert(report.game), inert(report.game_build), report.seed);
  if (!report.errors.empty()) html += fmt::format("<pre>{}</pre>", inert(join(report.errors, "\n")));
  std::size_t bad = 0;
  std::size_t warnings = 0;
  for (const TestResult& test : report.tests) {
    warnings += test.warnings.size();
    if (!is_bad(test) || bad++ >= most_listed) continue;
    html += fmt::format("<p><b>{}</b> <code>{}</code></p><pre>{}</pre>", name_of(test.status),
                        inert(test.suite + "/" + test.title()), inert(test.reason));
  }
  if (bad > most_listed) html += fmt::format("<p>The report has {} more.</p>", bad - most_listed);
  if (warnings > 0) html += fmt::format("<p>The report has {}.</p>", count_of(warnings, "warning"));
  if (report.coverage) html += fmt::format("<p>Coverage: {}</p>", report.coverage->share().text());
  return html + "\n\n";
}

}  // namespace

void annotate(const Report& report) {
  constexpr std::size_t most_shown = 10;  // by GitHub, of one step
  std::size_t marked = 0;
  for (const TestResult& test : report.tests) {
    if (!is_under_actions() || !is_bad(test) || test.sources.empty() || marked++ >= most_shown) continue;
    mark(test.sources[0].file, std::to_string(test.sources[0].line), test.suite + "/" + test.title(), test.reason);
  }
}

void write_job_summary(const Report& report) {
  const auto file = is_under_actions() ? os::variable("GITHUB_STEP_SUMMARY") : std::nullopt;
  try {
    if (file) os::AppendFile(*file).append(summary_of(report.published()));
  } catch (const Error& error) {
    print_aside(fmt::format("note: the job has no summary: {}", error.what()));
  }
}

void annotate(const std::string& errors) {
  if (!is_under_actions()) return;
  const Names files = Pattern(R"(^(.+?):\d+:\d+: error: )").groups_in(errors);
  const Names lines = Pattern(R"(^.+?:(\d+):\d+: error: )").groups_in(errors);
  const Names messages = Pattern(R"(^.+?:\d+:\d+: error: (.*))").groups_in(errors);
  for (std::size_t i = 0; i < files.size(); ++i) mark(files[i], lines[i], "modproof", messages[i]);
}

}  // namespace modproof::cli
