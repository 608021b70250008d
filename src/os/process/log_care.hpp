#pragma once

#include <cstdint>

#include "os/files/path_aliases.hpp"

namespace modproof::os {

// What a keeper does for its game's log, as the runner may be gone by then. It is noted in the sandbox.
struct LogCare {
  fs::path log;
  fs::path announcement;         // beside it; it names the sandbox, and goes with that
  std::uint64_t most_bytes = 0;  // at which the game is ended; 0 where the runner watches that
  PathAliases aliases;

  void note_in(const fs::path& scratch) const;
  static LogCare noted_in(const fs::path& scratch);

  // If so, it says that in the log.
  bool is_over_limit() const;

  // Puts the aliases in and removes the announcement, as far as it can. Nobody may be writing to the log.
  void finish(const fs::path& scratch) const noexcept;
};

}  // namespace modproof::os
