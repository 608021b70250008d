// `modproof compare`. docs/compare.md describes it.
#pragma once

#include "runner/collect/collect.hpp"
#include "runner/compare/differences.hpp"

namespace modproof {

// How the second variant differs from the tests as they are. With nothing here, the paths are two runs.
struct OtherVariant {
  Names without;
  std::string version;  // of the addons: a folder, a .zip or a revision of their repository
  std::string game_dir;

  bool is_given() const { return !without.empty() || !version.empty() || !game_dir.empty(); }
};

struct Comparison {
  std::array<std::string, 2> labels;
  std::size_t tests = 0;
  std::vector<Difference> differences;
  Names errors;
  bool interrupted = false;
  fs::path page;

  // "3 differences in 5 tests"
  std::string summary() const;
  int exit_code() const;
  Json to_json() const;
};

// Writes its page, also once it is stopped.
Comparison compare(const RunRequest& request, const OtherVariant& other, const RunOptions& options,
                   RunObserver& observer);

// `comparison.differences` as a page in that folder.
fs::path write_page(const Comparison& comparison, const fs::path& folder);

}  // namespace modproof
