#include "runner/report/junit.hpp"

#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <map>
#include <sstream>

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

// A test that never ran is an error here, so that a CI page is not green where the exit code is not 0.
void add_test(Element& suite, const TestResult& test) {
  Element& element = suite.add_child("testcase", {});
  set(element, "name", test.title());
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
  for (const auto& [name, file] : test.gathered.frames) output.push_back(fmt::format("[[ATTACHMENT|{}]]", file));
  for (const std::string& warning : test.warnings) output.push_back("warning: " + warning);
  if (!output.empty()) element.add("system-out", printable(join(output, "\n")));
}

}  // namespace

std::string to_junit(const Report& report) {
  Element document;
  Element& root = document.add_child("testsuites", {});
  Totals all;
  std::map<std::string, std::pair<Element*, Totals>> suites;
  const auto add = [&](const TestResult& test) {
    auto& [element, totals] = suites[test.suite];
    if (element == nullptr) element = &root.add_child("testsuite", {});
    add_test(*element, test);
    totals.add(test);
    all.add(test);
  };
  for (const TestResult& test : report.tests) add(test);
  if (!report.errors.empty() && report.count(Status::error) == 0) {
    add({.suite = "modproof", .id = "run", .status = Status::error, .reason = join(report.errors, "\n")});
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

}  // namespace modproof
