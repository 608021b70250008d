#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/report/report.hpp"

namespace modproof {

struct SuiteOutcome {
  struct Counts {
    std::size_t passed;
    std::size_t failed;  // errors and those that did not run too
    std::size_t skipped;
  };

  std::string name;
  std::string result = "ERROR";
  std::string notes = "the run ended before this suite did";
  std::optional<Counts> counts;

  static SuiteOutcome of(const std::string& name, const Report& report);
  bool is_bad() const { return result == "FAIL" || result == "ERROR"; }
};

struct Summary {
  std::string run;
  std::vector<SuiteOutcome> suites;

  // "3 PASS, 1 FAIL"
  std::string totals() const;
  std::string to_markdown() const;
  Json to_json(const fs::path& folder) const;

  // Writes summary.md, unless somebody else's file has that name.
  void write(const fs::path& folder) const;
};

}  // namespace modproof
