#include "runner/overnight/summary.hpp"

#include <algorithm>

#include "os/files/files.hpp"
#include "os/files/path_aliases.hpp"
#include "runner/report/text.hpp"

namespace modproof {
namespace {

constexpr std::string_view heading = "# Overnight run ";
constexpr std::size_t notes_shown = 3;
constexpr std::size_t longest_note = 300;

// An underscore inside a word means nothing to Markdown, and stays as it is to be searched for.
std::string as_cell(std::string_view text) {
  const std::string line = one_line(text);
  const auto is_in_word = [&](std::size_t at) {
    return at < line.size() && std::isalnum(static_cast<unsigned char>(line[at])) != 0;
  };
  std::string cell;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const bool is_markup = std::string_view("\\`*[]<>|&~$").find(line[at]) != std::string_view::npos ||
                           (line[at] == '_' && !(is_in_word(at - 1) && is_in_word(at + 1)));
    if (is_markup) cell += '\\';
    cell += line[at];
  }
  return cell;
}

}  // namespace

SuiteOutcome SuiteOutcome::of(const std::string& name, const Report& report) {
  const std::size_t passed = report.count(Status::pass);
  const std::size_t skipped = report.count(Status::skipped);
  Names notes = report.errors;
  if (report.interrupted) notes.emplace_back("interrupted");
  for (const TestResult& test : report.tests) {
    if (test.status == Status::fail || test.status == Status::error) {
      notes.push_back(fmt::format("{}: {}", test.title(),
                                  test.reason.substr(0, std::min(test.reason.find('\n'), longest_note))));
    }
  }
  if (notes.size() > notes_shown) {
    notes[notes_shown] = fmt::format("and {} more", notes.size() - notes_shown);
    notes.resize(notes_shown + 1);
  }
  const int code = report.exit_code();
  return {name,
          code == 0             ? "PASS"
          : code == exit_failed ? "FAIL"
                                : "ERROR",
          join(notes, "; "), Counts{passed, report.tests.size() - passed - skipped, skipped}};
}

std::string Summary::totals() const {
  Names parts;
  for (const char* result : {"PASS", "FAIL", "ERROR", "SKIP", "PLANNED"}) {
    if (const auto count = std::ranges::count(suites, result, &SuiteOutcome::result))
      parts.push_back(fmt::format("{} {}", count, result));
  }
  return join(parts);
}

std::string Summary::to_markdown() const {
  std::string text = fmt::format(
      "{}{}\n\n| suite | result | passed | failed | skipped | notes |\n|---|---|---|---|---|---|\n", heading, run);
  for (const SuiteOutcome& suite : suites) {
    const std::string counts = suite.counts ? fmt::format("{} | {} | {}", suite.counts->passed,
                                                          suite.counts->failed, suite.counts->skipped)
                                            : "- | - | -";
    text += fmt::format("| {} | {} | {} | {} |\n", as_cell(suite.name), suite.result, counts,
                        as_cell(os::PathAliases::of_user().in(suite.notes)));
  }
  return fmt::format("{}\n{}\n", text, totals());
}

Json Summary::to_json(const fs::path& folder) const {
  Json rows = Json::array();
  for (const SuiteOutcome& suite : suites) {
    rows.push_back({{"suite", suite.name},
                    {"result", suite.result},
                    {"passed", suite.counts ? Json(suite.counts->passed) : Json()},
                    {"failed", suite.counts ? Json(suite.counts->failed) : Json()},
                    {"skipped", suite.counts ? Json(suite.counts->skipped) : Json()},
                    {"notes", suite.notes}});
  }
  return {{"run", run}, {"folder", folder.string()}, {"suites", rows}};
}

void Summary::write(const fs::path& folder) const {
  const fs::path file = folder / "summary.md";
  if (!fs::exists(file) || os::read_file(file, heading.size()) == heading) os::replace_file(file, to_markdown());
}

}  // namespace modproof
