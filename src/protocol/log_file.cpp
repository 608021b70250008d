#include "protocol/log_file.hpp"

#include <algorithm>
#include <deque>

namespace modproof {

void LogFile::write_line(std::string_view line) const { file_.append(fmt::format("{}\n", line)); }

std::uint64_t LogFile::scan(LogSpan span, const Visitor& visit) const {
  std::string line;
  std::uint64_t line_offset = span.begin;
  for (std::uint64_t offset = span.begin; offset < span.end;) {
    const std::string block = file_.read(offset, std::min<std::uint64_t>(span.end - offset, 64 << 10));
    if (block.empty()) break;
    for (std::string_view rest = block; !rest.empty();) {
      const std::size_t end = rest.find('\n');
      line += rest.substr(0, std::min(end, max_log_line - line.size()));
      const std::size_t used = end == std::string_view::npos ? rest.size() : end + 1;
      rest.remove_prefix(used);
      offset += used;
      if (end == std::string_view::npos) break;
      if (line.ends_with('\r')) line.pop_back();
      if (!visit(line_offset, line)) return offset;
      line.clear();
      line_offset = offset;
    }
  }
  if (!line.empty()) visit(line_offset, line);
  return line_offset;
}

Names LogFile::tail(LogSpan span, std::size_t lines, std::size_t widest) const {
  // Looks back twice as far each time, so a long log is not read for a short tail.
  for (std::uint64_t reach = 4096;; reach *= 2) {
    const std::uint64_t begin = span.end - std::min(reach, span.end - span.begin);
    std::deque<std::string> last;
    std::size_t seen = 0;
    scan({begin, span.end}, [&](std::uint64_t, std::string_view line) {
      last.push_back(shortened(line, widest));
      if (++seen > lines) last.pop_front();
      return true;
    });
    if (seen > lines || begin == span.begin) return {last.begin(), last.end()};
  }
}

}  // namespace modproof
