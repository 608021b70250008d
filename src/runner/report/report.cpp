#include "runner/report/report.hpp"

#include <algorithm>
#include <array>

#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "os/system.hpp"
#include "runner/report/junit.hpp"
#include "runner/report/page.hpp"

namespace modproof {

const char* name_of(Status status) {
  constexpr std::array names{"not_run", "pass", "fail", "error", "skipped"};
  return names.at(static_cast<std::size_t>(status));
}

std::string TestResult::title() const { return repetition == 1 ? id : fmt::format("{} #{}", id, repetition); }

std::size_t Report::count(Status status) const {
  return static_cast<std::size_t>(std::ranges::count(tests, status, &TestResult::status));
}

void Report::conclude() {
  if (shards == 1 && errors.empty() && count(Status::skipped) == tests.size()) {
    errors.emplace_back("no test ran: all were skipped");
  }
}

int Report::exit_code() const {
  if (interrupted) return exit_interrupted;
  if (was_busy) return exit_busy;
  if (!errors.empty() || count(Status::error) + count(Status::not_run) > 0) return exit_error;
  return count(Status::fail) > 0 ? exit_failed : 0;
}

std::string Report::summary() const {
  Names parts{fmt::format("{} passed", count(Status::pass)), fmt::format("{} failed", count(Status::fail))};
  if (const std::size_t unjudged = count(Status::error)) parts.push_back(count_of(unjudged, "error"));
  if (const std::size_t skipped = count(Status::skipped)) parts.push_back(fmt::format("{} skipped", skipped));
  if (const std::size_t left = count(Status::not_run)) parts.push_back(fmt::format("{} not run", left));
  if (const auto flaky = std::ranges::count_if(tests, &TestResult::is_flaky))
    parts.push_back(fmt::format("{} flaky", flaky));
  return join(parts);
}

void Report::write(const fs::path& to) const {
  const os::Uninterrupted to_the_end;
  Report report = published();
  const std::string json = report.to_json_text();
  if (coverage)
    os::replace_file(to / lcov_name, coverage->to_lcov());
  else if (is_our_lcov(to / lcov_name))
    os::Territory(to / lcov_name).discard();
  os::replace_file(to / "junit.xml", to_junit(report, to));
  os::replace_file(page_file(to), to_page(std::move(report), to));
  os::replace_file(to / "report.json", json);
}

fs::path batch_folder(const fs::path& run_folder, std::size_t index) {
  return run_folder / "batches" / std::to_string(index);
}

}  // namespace modproof
