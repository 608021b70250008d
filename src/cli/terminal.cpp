#include "cli/terminal.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <iostream>
#include <map>
#include <set>

#include "os/files/files.hpp"
#include "os/files/path_aliases.hpp"
#include "os/system.hpp"
#include "runner/report/text.hpp"

namespace modproof::cli {
namespace {

constexpr std::size_t widest_id_column = 60;
constexpr std::size_t stack_lines_shown = 8;
constexpr std::size_t log_lines_shown = 5;
constexpr const char* detail_indent = "      ";

std::optional<std::ofstream> transcript;
thread_local std::string* captured_text = nullptr;
bool is_output_for_json = false;
std::string output_problem;
std::array<std::string, 2> last_printed;

std::FILE* text_stream() { return is_output_for_json ? stderr : stdout; }

void write(std::FILE* stream, const std::string& text) {
  // What starts with a return is the live line.
  if (transcript && !text.starts_with('\r'))
    *transcript << os::PathAliases::of_user().in(printable(text)) << std::flush;
  if (captured_text != nullptr) return static_cast<void>(captured_text->append(text.starts_with('\r') ? "" : text));
  if (!text.starts_with('\r')) {
    constexpr std::size_t remembered = 100;
    std::string& last = last_printed.at(stream == stdout ? 0 : 1);
    last += std::string_view(text).substr(text.size() - std::min(text.size(), remembered));
    last.erase(0, last.size() - std::min(last.size(), remembered));
  }
  if (std::fputs(text.c_str(), stream) != EOF && std::fflush(stream) == 0) return;
  // Windows says the latter of a pipe without a reader.
  const bool has_no_reader = errno == EPIPE || (os::is_windows && errno == EINVAL);
  if (stream == stdout && !has_no_reader) output_problem = std::strerror(errno);
  std::clearerr(stream);
}

const char* word_for(const TestResult& test) {
  constexpr std::array words{"not run", "pass", "FAIL", "ERROR", "skipped"};
  return test.is_flaky() ? "pass (flaky)" : words.at(static_cast<std::size_t>(test.status));
}

std::string coloured(const TestResult& test) {
  if (!os::is_terminal(text_stream()) || os::variable("NO_COLOR")) return word_for(test);
  const bool is_bad = test.status == Status::fail || test.status == Status::error;
  const int colour = is_bad ? 31 : 33 - static_cast<int>(test.status == Status::pass && !test.is_flaky());
  return fmt::format("\x1b[{}m{}\x1b[0m", colour, word_for(test));
}

void print_details(const std::string& text) {
  std::string indented = detail_indent;
  for (const char character : text)
    indented += character == '\n' ? std::string("\n") + detail_indent : std::string(1, character);
  print(indented);
}

void print_test(const TestResult& test, const std::string& title, std::size_t width, const fs::path& folder) {
  std::string times;
  if (test.attempts > 0 && test.ms > 0) {
    times = fmt::format("  ({}{})", format_duration(test.ms),
                        test.game_ms > 0 ? fmt::format(" for {} of game time", format_duration(test.game_ms)) : "");
  }
  write(text_stream(), fmt::format("    {:<{}}  {}{}\n", one_line(title), width, coloured(test), times));
  if (test.is_flaky()) print_details("failed at first: " + test.earlier_failures.front());
  if (test.status == Status::pass && !test.reason.empty())
    print_details(test.reason.substr(0, test.reason.find('\n')));
  if (test.status == Status::pass || test.status == Status::not_run) return;
  print_details(test.reason);
  if (test.crash) {
    const auto& [signal, stack, log] = *test.crash;
    for (std::size_t i = 0; i < std::min(stack.size(), stack_lines_shown); ++i) print_details("  at " + stack[i]);
    for (std::size_t i = log.size() - std::min(log.size(), log_lines_shown); i < log.size(); ++i) {
      print_details("  | " + log[i].substr(0, 200));
    }
  }
  if (test.batch && (test.crash || test.reason.find("log") != std::string::npos)) {
    print_details("log: " + (batch_folder(folder, *test.batch) / "loader.log").string());
  }
}

// Each once: those of a start-up come with all its tests.
void print_warnings(const Report& report) {
  constexpr std::size_t most_shown = 20;
  std::set<std::string_view> seen;
  for (const TestResult& test : report.tests) {
    for (const std::string& warning : test.warnings) {
      if (seen.insert(warning).second && seen.size() <= most_shown)
        print(fmt::format("  warning in {}: {}", one_line(test.title()), warning));
    }
  }
  if (seen.size() > most_shown) print(fmt::format("  and {} more, in the report", seen.size() - most_shown));
}

}  // namespace

void print(const std::string& text) { write(text_stream(), printable(text) + "\n"); }

void print_line(const std::string& text) {
  std::string* const capturing = std::exchange(captured_text, nullptr);
  write(stdout, text + "\n");
  captured_text = capturing;
}

void require_printed() {
  if (!std::cout.flush() && errno != EPIPE) output_problem = std::strerror(errno);
  if (!output_problem.empty())
    throw Error("the output could not be written: {}", std::exchange(output_problem, {}));
}

bool is_own_output(const fs::path& file) {
  constexpr std::size_t shortest = 20;
  constexpr std::streamoff tail_bytes = 4096;
  if (os::prints_to(stdout, file) || os::prints_to(stderr, file)) return true;
  std::ifstream in(file, std::ios::binary | std::ios::ate);
  in.seekg(std::max<std::streamoff>(in.tellg() - tail_bytes, 0));
  std::string tail(std::istreambuf_iterator<char>(in), {});
  std::erase(tail, '\r');
  return std::ranges::any_of(last_printed, [&](std::string_view last) {
    // A filter may have changed the start of each line.
    last = last.substr(last.size() - std::min(last.size(), 2 * shortest));
    return last.size() >= shortest && tail.find(last) != std::string::npos;
  });
}

void keep_output_for_json() { is_output_for_json = true; }

void print_aside(const std::string& text) { write(stderr, printable(text) + "\n"); }

void print_json(const Json& data) { write(stdout, to_text(data, 2) + "\n"); }

void print_error(const std::exception& error) {
  (dynamic_cast<const InvalidFiles*>(&error) != nullptr ? print_aside : tell_user)(os::describe(error));
}

void tell_user(const std::string& news) { print_aside("modproof: " + news); }

CapturedOutput::CapturedOutput() { captured_text = &text_; }

CapturedOutput::~CapturedOutput() { captured_text = nullptr; }

Transcript::Transcript(const fs::path& file) { transcript.emplace(file); }

Transcript::~Transcript() { transcript.reset(); }

void print_report(const Report& report, const fs::path& folder, bool as_json) {
  if (as_json) {
    write(stdout, report.published().to_json_text());
    return;
  }
  const bool names_suites =
      std::ranges::any_of(report.tests, [&](const auto& test) { return test.suite != report.tests[0].suite; });
  const auto title = [&](const TestResult& test) {
    return names_suites ? test.suite + "/" + test.title() : test.title();
  };

  // By label, in the order of the files, so that the page is the same however the work was split.
  std::vector<std::vector<const TestResult*>> groups;
  std::map<std::string_view, std::size_t> numbers;
  std::size_t width = 0;
  for (const TestResult& test : report.tests) {
    const std::size_t number = numbers.try_emplace(test.env, groups.size()).first->second;
    groups.resize(numbers.size());
    groups[number].push_back(&test);
    width = std::clamp(title(test).size(), width, widest_id_column);
  }
  for (const auto& group : groups) {
    print("  " + one_line(group.front()->env));
    for (const TestResult* test : group) print_test(*test, title(*test), width, folder);
  }
  print_warnings(report);
  if (report.coverage)
    print(fmt::format("coverage: {}  {}", report.coverage->share().text(), (folder / lcov_name).string()));
  for (const std::string& error : report.errors) print_aside("modproof: " + error);
  print(fmt::format("{}{}  ({})  report: {}", report.interrupted ? "interrupted: " : "", report.summary(),
                    format_duration(report.ms), (folder / "report.json").string()));
}

bool show_live_line(const std::string& line) {
  if (!os::is_terminal(stderr)) return false;
  write(stderr, fmt::format("\r{}\x1b[K", printable(line.substr(0, os::terminal_columns() - 1))));
  return true;
}

}  // namespace modproof::cli
