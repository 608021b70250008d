// Copies of this process as it stands.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "os/process/process.hpp"

namespace modproof::os {

// The process must stay parked from the first copy on, and let one copy run at a time.
class Snapshot {
 public:
  // Notes the open files. False if one is written to but has no name, so that nobody could put it back.
  bool note_open_files();

  // Call in a copy before it runs, and after the one before has ended: all of them share the position in each open
  // file. False if an earlier copy has renamed or removed one, whose name then leads to another file.
  bool take_over_files() const;

  // Returns twice: 0 in the copy, after it has run `prepare`, and then the copy's id in the original.
  int fork_copy(const std::function<void()>& prepare);

  // Ends the copy and what it started. Returns how it ended, if it does so by itself within `grace_ms`.
  std::optional<Exit> end_copy(int copy, int grace_ms);

 private:
  struct OpenFile {
    fs::path path;
    std::int64_t position;
    bool has_name;
  };

  std::map<int, OpenFile> files_;
  std::set<int> running_;
  std::set<int> dying_;
};

}  // namespace modproof::os
