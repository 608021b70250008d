// What differs between two runs of the same tests.
#pragma once

#include "runner/report/report.hpp"

namespace modproof {

struct Difference {
  std::string test;  // as suite/id; empty for a definition
  std::string what;
  Json a;
  Json b;
  std::optional<double> game_ms;  // from which on, where that is known
  std::vector<Series> curves;
  std::vector<fs::path> pictures;
};

// Each test's begin with the earliest. Where a text of `b` has the first of `same_folders`, it is read as the
// second.
std::vector<Difference> find_differences(const Report& a, const Report& b, const os::PathAliases& same_folders);

// Each is a list of [name, lines], as an adapter answers it.
std::vector<Difference> compare_definitions(const Json& a, const Json& b);

}  // namespace modproof
