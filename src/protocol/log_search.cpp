#include "protocol/log_search.hpp"

#include <algorithm>
#include <cstring>

#include "protocol/failure.hpp"

namespace modproof {
namespace {

constexpr std::uint64_t block_bytes = 4096;

template <class Visitor>
void for_each_bit(std::string_view text, const Visitor& visit) {
  for (std::uint32_t run = 0; text.size() >= sizeof run; text.remove_prefix(1)) {
    std::memcpy(&run, text.data(), sizeof run);
    visit(std::size_t{run * 2'654'435'761U >> 20});
  }
}

}  // namespace

void LogSearch::summarise(const LogFile& log, Stretch& stretch, std::uint64_t end) {
  std::uint64_t begin = stretch.blocks.empty() ? stretch.begin : stretch.blocks.back().end;
  if (end < begin + 2 * block_bytes) return;
  Summary summary;
  log.scan({begin, end}, [&](std::uint64_t offset, std::string_view line) {
    if (offset >= begin + block_bytes) stretch.blocks.push_back({begin = offset, std::exchange(summary, {})});
    for_each_bit(line, [&](std::size_t bit) { summary[bit] = true; });
    if (line.size() == max_log_line) summary.set();
    return true;
  });
}

std::uint64_t LogSearch::search(const LogFile& log, std::size_t number, std::uint64_t from, const Pattern& pattern,
                                const LogFile::Visitor& visit) {
  Stretch& stretch = stretches_.at(number);
  const std::uint64_t end = number == 0 ? used_.ready : log.size();
  from = std::max(from, stretch.begin);
  bool goes_on = true;
  const auto read_up_to = [&](std::uint64_t limit) {
    from = log.scan({from, limit}, [&](std::uint64_t offset, std::string_view line) {
      const bool matches = pattern.found_in(line);
      if (!matches && line.size() == max_log_line)
        throw invalid_request("a line of the log is longer than the limit of {} MiB, and cannot be searched",
                              max_log_line >> 20);
      if (matches) used_.met.insert(pattern.source());
      return goes_on = !matches || visit(offset, line);
    });
  };
  // A few patterns are searched for sooner than the lines are summarised.
  if (waits_.size() + tallies_.size() > 4 && from + block_bytes < end) {
    summarise(log, stretch, end);
    std::vector<std::size_t> bits;
    for (const std::string& text : pattern.required_texts())
      for_each_bit(text, [&](std::size_t bit) { bits.push_back(bit); });
    const auto first = std::ranges::upper_bound(stretch.blocks, from, {}, &Block::end);
    for (auto block = first; block != stretch.blocks.end() && goes_on; ++block) {
      if (std::ranges::all_of(bits, [&](std::size_t bit) { return block->summary[bit]; })) read_up_to(block->end);
      if (goes_on) from = block->end;
    }
  }
  if (goes_on && from < end) read_up_to(end);
  return from;
}

std::optional<std::string> LogSearch::take(const LogFile& log, const Pattern& pattern,
                                           std::optional<std::uint64_t> since) {
  if (const auto flaw = pattern.flaw()) throw CommandError(Cause::invalid, *flaw);
  std::array<std::uint64_t, 2>& next = waits_[{pattern.source(), since}];
  std::optional<std::string> found;
  for (std::size_t number = since ? 1 : 0; number < next.size() && !found; ++number) {
    next[number] = search(log, number, std::max(next[number], since.value_or(0)), pattern,
                          [&](std::uint64_t offset, std::string_view line) {
                            if (used_.taken.insert(offset).second) found = line;
                            return !found;
                          });
  }
  return found;
}

std::size_t LogSearch::count(const LogFile& log, const Pattern& pattern) {
  Tally& tally = tallies_[pattern.source()];
  std::size_t unfinished = 0;
  for (std::size_t number = 0; number < tally.next.size(); ++number) {
    std::optional<std::uint64_t> last;
    tally.next[number] =
        search(log, number, tally.next[number], pattern, [&](std::uint64_t offset, std::string_view) {
          ++tally.lines;
          last = offset;
          return true;
        });
    // A line without its ending is looked at again next time.
    if (last == tally.next[number]) ++unfinished;
  }
  tally.lines -= unfinished;
  return tally.lines + unfinished;
}

}  // namespace modproof
