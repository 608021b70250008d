#pragma once

#include <optional>

#include "protocol/log_file.hpp"

namespace modproof {

// A line of the log that tells of something wrong.
struct Complaint {
  bool is_fault;  // else a warning
  std::string line;
};

// How a pack sorts its game's log.
struct LogRules {
  std::optional<Pattern>
      fatal;  // the lines with which the game gives up: faults once it has, with the message as their group
  std::vector<Pattern> faults;
  std::vector<Pattern> warnings;
  std::vector<Pattern> noise;    // of the stock game
  std::optional<Pattern> place;  // a line that follows a fault or a warning, and whose group tells where that is
  Names files;                   // logs of the game's own

  struct Sorted {
    std::vector<Complaint> complaints;  // each line once, and a bounded number of each kind
    std::uint64_t next = 0;             // where to go on
  };
  Sorted sort(const LogFile& log, LogSpan lines, const std::vector<Pattern>& allowed = {}) const;

  // The error by which the game gave up, and its stack.
  struct LastWords {
    std::string message;
    Names stack;
  };
  LastWords last_words(const LogFile& log, LogSpan lines) const;
};

bool has_name_of_log(const fs::path& file);

// Copies the lines that come in the game's own log files to ours.
class LogFollower {
 public:
  explicit LogFollower(const std::vector<fs::path>& files);
  void follow(const LogFile& log);
  // Also follows the files below that folder whose names are a log's. With `from_now`, what they have is left out.
  void look_in(const fs::path& folder, bool from_now);

 private:
  std::vector<std::pair<fs::path, std::uint64_t>> files_;  // with how much has been copied
};

}  // namespace modproof
