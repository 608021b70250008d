#include "runner/report/junit.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <map>
#include <sstream>

#include "os/files/files.hpp"
#include "os/system.hpp"
#include "runner/report/text.hpp"

namespace modproof {
namespace {

using Element = boost::property_tree::ptree;

std::string seconds(double ms) { return fmt::format("{:.3f}", ms / 1000); }

void set(Element& element, const std::string& attribute, const std::string& value) {
  element.put("<xmlattr>." + attribute, printable(value));
}

void add_verdict(Element& test, const char* kind, const char* type, const std::string& reason,
                 const Names& stack = {}) {
  Element& verdict =
      test.add(kind, printable(stack.empty() ? reason : reason + "\n  at " + join(stack, "\n  at ")));
  set(verdict, "message", reason.substr(0, reason.find('\n')));
  set(verdict, "type", type);
}

struct Totals {
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t errors = 0;
  std::size_t skipped = 0;
  double ms = 0;

  void add(const TestResult& test) {
    ++tests;
    failures += test.status == Status::fail ? 1 : 0;
    errors += test.status == Status::error || test.status == Status::not_run ? 1 : 0;
    skipped += test.status == Status::skipped ? 1 : 0;
    ms += test.ms;
  }
  void write(Element& element, const std::string& name) const {
    set(element, "name", name);
    set(element, "tests", std::to_string(tests));
    set(element, "failures", std::to_string(failures));
    set(element, "errors", std::to_string(errors));
    set(element, "time", seconds(ms));
  }
};

// GitLab shows the first alone, and looks for it from the top of the project.
Names attachments_of(const TestResult& test, const fs::path& folder) {
  std::vector<std::pair<std::string, std::string>> frames(test.gathered.frames.begin(), test.gathered.frames.end());
  std::ranges::stable_partition(frames, [](const auto& frame) { return frame.first == "last frame"; });
  std::ranges::stable_partition(frames, [](const auto& frame) { return frame.first.ends_with(" (difference)"); });
  Names lines;
  for (const auto& frame : frames) {
    const fs::path top = os::normal_path(os::variable("CI_PROJECT_DIR").value_or("."));
    const fs::path file = os::normal_path(folder / frame.second);
    const std::string path =
        os::is_within(file, top) ? file.lexically_relative(top).generic_string() : frame.second;
    if (path.find_first_of("[]|") == std::string::npos) lines.push_back(fmt::format("[[ATTACHMENT|{}]]", path));
  }
  return lines;
}

// GitLab reads no file of 30 MB or more, and a text is in it up to three times.
TestResult cut_to(std::size_t bytes, const TestResult& test) {
  TestResult brief{.suite = test.suite,
                   .id = test.id,
                   .repetition = test.repetition,
                   .status = test.status,
                   .ms = test.ms,
                   .reason = shortened(test.reason, bytes)};
  const auto cut = [&](const Names& lines) {
    return lines.empty() ? lines : Names{shortened(join(lines, "\n"), bytes)};
  };
  brief.gathered.frames = test.gathered.frames;
  brief.log_tail = cut(test.log_tail);
  if (test.crash) brief.crash.emplace();
  brief.earlier_failures = cut(test.earlier_failures);
  return brief;
}

// A test that never ran is an error here, so that a CI page is not green where the exit code is not 0.
void add_test(Element& suite, const TestResult& test, const std::string& name, const fs::path& folder) {
  Element& element = suite.add_child("testcase", {});
  set(element, "name", name);
  set(element, "classname", test.suite);
  set(element, "time", seconds(test.ms));
  const Names stack = test.crash ? test.crash->stack : Names();
  if (test.status == Status::fail)
    add_verdict(element, "failure", test.crash ? "crash" : "fail", test.reason, stack);
  if (test.status == Status::skipped) add_verdict(element, "skipped", "skipped", test.reason);
  if (test.status == Status::error || test.status == Status::not_run) {
    add_verdict(element, "error", name_of(test.status), test.reason, stack);
  }
  for (const std::string& reason : test.earlier_failures) {
    add_verdict(element, test.is_flaky() ? "flakyFailure" : "rerunFailure", "fail", reason);
  }
  Names output = test.log_tail;
  for (const std::string& warning : test.warnings) output.push_back("warning: " + warning);
  // What a mod has logged attaches no file.
  for (std::string& line : output) boost::replace_all(line = printable(line), "[[ATTACHMENT|", "[[ ATTACHMENT|");
  std::ranges::move(attachments_of(test, folder), std::back_inserter(output));
  if (!output.empty()) element.add("system-out", printable(join(output, "\n")));
}

std::string junit_text(const Report& report, const fs::path& folder, std::optional<std::size_t> bytes_of_a_text) {
  Element document;
  Element& root = document.add_child("testsuites", {});
  Totals all;
  std::map<std::string, std::pair<Element*, Totals>> suites;
  std::map<std::pair<std::string, std::string>, std::size_t> copies;
  const auto add = [&](const TestResult& test) {
    auto& [element, totals] = suites[test.suite];
    if (element == nullptr) element = &root.add_child("testsuite", {});
    // Of two with one name, as after a merge of two runs, GitLab would show only the first.
    const std::size_t copy = ++copies[{test.suite, test.title()}];
    const std::string name = copy == 1 ? test.title() : fmt::format("{} ({})", test.title(), copy);
    if (bytes_of_a_text) {
      add_test(*element, cut_to(*bytes_of_a_text, test), name, folder);
    } else {
      add_test(*element, test, name, folder);
    }
    totals.add(test);
    all.add(test);
  };
  for (const TestResult& test : report.tests) add(test);
  const bool is_stopped_late = report.interrupted && report.count(Status::not_run) == 0;
  if ((!report.errors.empty() || is_stopped_late) && report.count(Status::error) == 0) {
    add({.suite = "modproof",
         .id = "run",
         .status = Status::error,
         .reason = report.errors.empty() ? "interrupted" : join(report.errors, "\n")});
  }
  for (const auto& [name, suite] : suites) {
    suite.second.write(*suite.first, name);
    set(*suite.first, "skipped", std::to_string(suite.second.skipped));
  }
  all.ms = report.ms;
  all.write(root, "modproof");

  std::ostringstream text;
  boost::property_tree::write_xml(text, document,
                                  boost::property_tree::xml_writer_make_settings<std::string>(' ', 2));
  return std::move(text).str();
}

}  // namespace

std::string to_junit(const Report& report, const fs::path& folder) {
  constexpr std::size_t most_bytes = 29'000'000;
  std::string text = junit_text(report, folder, std::nullopt);
  for (std::size_t bytes = 2000; text.size() > most_bytes && bytes > 10; bytes /= 4)
    text = junit_text(report, folder, bytes);
  return text;
}

}  // namespace modproof
