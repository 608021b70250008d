#include "host/lua/line_counts.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <sstream>

#include "host/script/coverage_file.hpp"

namespace modproof::host {
namespace {

LineCounts* only_counts = nullptr;

}  // namespace

void LineCounts::begin(const LuaStack& stack, const Names& lines) {
  only_counts = this;
  lines_.clear();
  for (const std::string& list : lines) {
    std::istringstream numbers(list);
    lines_.emplace_back(std::istream_iterator<std::size_t>(numbers), std::istream_iterator<std::size_t>());
  }
  std::string zeros;
  for (std::size_t file = 0; file < lines_.size(); ++file) {
    for (const std::size_t line : lines_[file]) zeros += fmt::format("{} {} 0\n", file, line);
  }
  append_coverage(config_, zeros);
  stack.watch_lines(count);
}

void LineCounts::count(void* state, void* details) {
  const LuaStack::Line line = LuaStack(state).line_of(details);
  if ((line.chunk[0] != '@' && line.chunk[0] != '=') || line.number <= 0) return;  // it comes from no file
  LineCounts& self = *only_counts;
  // By its text, as the address of a name that Lua has freed may be that of another by now.
  if (std::strcmp(line.chunk, self.latest_name_) != 0) {
    auto found = self.chunks_.find(std::string_view(line.chunk));
    if (found == self.chunks_.end()) found = self.chunks_.try_emplace(line.chunk).first;
    self.latest_name_ = found->first.c_str();
    self.latest_ = &found->second;
  }
  Chunk& chunk = *self.latest_;
  const auto number = static_cast<std::size_t>(line.number);
  if (number >= chunk.counts.size()) chunk.counts.resize(2 * number);
  ++chunk.counts[number];
  chunk.has_run = true;
}

void LineCounts::write_down(const LuaStack& stack,
                            const std::function<std::string(const std::string& chunk)>& path_of) {
  if (lines_.empty()) return;
  std::string text = stack.current_hook() == count ? "" : fmt::format("{}\n", internal::coverage_lost);
  for (auto& [name, chunk] : chunks_) {
    if (!std::exchange(chunk.has_run, false)) continue;
    if (!std::exchange(chunk.is_placed, true)) chunk.file = number_of_covered(config_, path_of(name.substr(1)));
    if (!chunk.file) continue;
    const std::size_t file = *chunk.file;
    for (const std::size_t line : lines_.at(file)) {
      if (line < chunk.counts.size() && chunk.counts[line] > 0)
        text += fmt::format("{} {} {}\n", file, line, std::exchange(chunk.counts[line], 0));
    }
  }
  append_coverage(config_, text);
}

}  // namespace modproof::host
