// Copies of this process as it stands.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "os/process.hpp"

namespace modproof::os {

#ifdef _WIN32
constexpr bool has_snapshots = false;
#else
constexpr bool has_snapshots = true;
#endif

// The process must stay parked from the first copy on, and run one copy at a time.
class Snapshot {
 public:
  // Returns twice: 0 in the copy, after it has run `prepare`, and then the copy's id in the original.
  int fork_copy(const std::function<void()>& prepare);

  // Ends the copy and what it started. Returns how it ended, if it does so by itself within `grace_ms`.
  std::optional<Exit> end_copy(int copy, int grace_ms);

 private:
  void rewind_files();

  std::optional<std::map<int, std::int64_t>> file_positions_;
  std::set<int> running_;
  std::set<int> dying_;
};

}  // namespace modproof::os
