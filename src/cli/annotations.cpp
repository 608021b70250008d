#include "cli/annotations.hpp"

#include "cli/terminal.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"

namespace modproof::cli {
namespace {

bool is_under_actions() { return os::variable("GITHUB_ACTIONS") == "true"; }

std::string percent_escaped(std::string_view text, std::string_view special) {
  std::string safe;
  for (const char character : text) {
    safe += special.find(character) == std::string_view::npos ? std::string(1, character)
                                                              : fmt::format("%{:02X}", int{character});
  }
  return safe;
}

void mark(const fs::path& file, const std::string& line, const std::string& title, const std::string& message) {
  const fs::path workspace = os::normal_path(os::variable("GITHUB_WORKSPACE").value_or("."));
  const auto property = [](const std::string& text) { return percent_escaped(text, "%\r\n:,"); };
  print_aside(fmt::format("::error file={},line={},title={}::{}",
                          property(os::normal_path(file).lexically_proximate(workspace).generic_string()), line,
                          property(title), percent_escaped(message, "%\r\n")));
}

}  // namespace

void annotate(const Plan& plan, const Report& report) {
  for (std::size_t i = 0; is_under_actions() && i < plan.tests.size(); ++i) {
    const TestResult& test = report.tests[i];
    if ((test.status != Status::fail && test.status != Status::error) || !fs::is_regular_file(test.file)) continue;
    const TestBody& body = *plan.tests[i].test->body;
    const auto line = body.line > 0 ? static_cast<std::ptrdiff_t>(body.line)
                                    : 1 + std::ranges::count(os::read_file(test.file).substr(0, body.offset), '\n');
    mark(test.file, std::to_string(line), test.suite + "/" + test.title(), test.reason);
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
