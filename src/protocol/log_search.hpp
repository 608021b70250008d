#pragma once

#include <array>
#include <bitset>
#include <map>
#include <optional>
#include <set>

#include "protocol/log_file.hpp"

namespace modproof {

// The lines that count for one test: the start-up's, and its own. However many waits and checks it has, a line is
// read again only for a pattern that it may well match.
class LogSearch {
 public:
  // Which lines count, and what has been made of them: all that a search in another process goes on from.
  struct Used {
    std::uint64_t ready = 0;
    std::uint64_t begun = 0;
    std::set<std::uint64_t> taken;  // by waits
    std::set<std::string> met;      // the patterns that have found a line
  };

  LogSearch() = default;
  explicit LogSearch(Used used) : used_(std::move(used)), stretches_{{{0}, {used_.begun}}} {}

  // The first line that matches and that no earlier call has taken; with `since`, from that offset on.
  std::optional<std::string> take(const LogFile& log, const Pattern& pattern, std::optional<std::uint64_t> since);

  std::size_t count(const LogFile& log, const Pattern& pattern);

  const Used& used() const { return used_; }

 private:
  // A bit for each run of four bytes that occurs in some whole lines.
  using Summary = std::bitset<4096>;
  struct Block {
    std::uint64_t end;
    Summary summary;
  };
  struct Stretch {
    std::uint64_t begin = 0;
    std::vector<Block> blocks;  // from there on, without a gap
  };
  struct Tally {
    std::array<std::uint64_t, 2> next{};
    std::size_t lines = 0;
  };

  // Visits the lines from `from` on that match. Returns where a later search goes on.
  std::uint64_t search(const LogFile& log, std::size_t stretch, std::uint64_t from, const Pattern& pattern,
                       const LogFile::Visitor& visit);
  static void summarise(const LogFile& log, Stretch& stretch, std::uint64_t end);

  Used used_;
  std::array<Stretch, 2> stretches_;

  // By pattern, and for a wait by its `since` too: how far each stretch has been searched.
  std::map<std::pair<std::string, std::optional<std::uint64_t>>, std::array<std::uint64_t, 2>> waits_;
  std::map<std::string, Tally> tallies_;
};

}  // namespace modproof
