#include "pack/log_rules.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <set>
#include <utility>

#include "os/files/stamp.hpp"

namespace modproof {

LogRules::Sorted LogRules::sort(const LogFile& log, LogSpan lines, const std::vector<Pattern>& allowed) const {
  constexpr std::size_t most_of_a_kind = 20;
  constexpr std::size_t longest_line = 500;
  Sorted sorted{{}, lines.end};
  if (faults.empty() && warnings.empty()) return sorted;
  std::array<std::set<std::string>, 2> seen;
  bool is_continued = false;
  bool lacks_place = false;
  sorted.next = log.scan(lines, [&](std::uint64_t, std::string_view line) {
    if (std::exchange(is_continued, false) && line.find('\t') != std::string_view::npos)
      sorted.complaints.back().line += " " + shortened(line.substr(line.find('\t') + 1), longest_line);
    if (std::exchange(lacks_place, false)) {
      for (const std::string& where : place.value().groups_in(line.substr(0, longest_line)))
        sorted.complaints.back().line.insert(0, where + ": ");
    }
    const auto is_among = [&](const std::vector<Pattern>& patterns) {
      return std::ranges::any_of(patterns, [&](const Pattern& pattern) { return pattern.found_in(line); });
    };
    const bool is_fault = is_among(faults);
    std::set<std::string>& known = seen.at(is_fault ? 1 : 0);
    if (known.size() == most_of_a_kind || (!is_fault && !is_among(warnings)) || is_among(noise) ||
        is_among(allowed))
      return true;
    // With a group, that is the message, without such things as the time.
    std::string shown(line);
    for (const Pattern& pattern : is_fault ? faults : warnings) {
      if (const Names groups = pattern.groups_in(line); !groups.empty()) {
        if (!groups[0].empty()) shown = groups[0];
        break;
      }
    }
    if (!known.insert(shown = shortened(shown, longest_line)).second) return true;
    sorted.complaints.push_back({is_fault, shown});
    is_continued = shown.ends_with(':');
    lacks_place = place.has_value();
    return true;
  });
  return sorted;
}

// The lines that follow the error, and are indented after the pack's prefix, are its stack.
LogRules::LastWords LogRules::last_words(const LogFile& log, LogSpan lines) const {
  constexpr std::size_t most_lines = 40;
  constexpr std::size_t longest_line = 2000;
  Names said;
  Names stack;
  if (!fatal) return {};
  log.scan(lines, [&](std::uint64_t, std::string_view line) {
    for (const std::string& text : fatal->groups_in(line.substr(0, longest_line))) {
      if (text.starts_with('\t')) stack.push_back(text.substr(1));
      if (stack.empty() && text != "stack traceback:") said.push_back(text);
      // A mod may log errors of its own in the same form, and the last are those that count.
      if (said.size() > most_lines) said.erase(said.begin());
    }
    return stack.size() < most_lines;
  });
  return {join(said, " "), stack};
}

LogFollower::LogFollower(const std::vector<fs::path>& files) {
  for (const fs::path& file : files) files_.emplace_back(file, 0);
}

bool has_name_of_log(const fs::path& file) {
  static const Pattern name(R"((?i)\.log\z|(\A|[^a-z])(log|errors?|std(err|out))\.txt\z)");
  return name.found_in(file.filename().string());
}

void LogFollower::look_in(const fs::path& folder, bool from_now) {
  if (folder.empty()) return;
  std::error_code gone;
  for (fs::recursive_directory_iterator entry(folder, gone), end; entry != end; entry.increment(gone)) {
    const fs::path& file = entry->path();
    if (has_name_of_log(file) && os::stamp_of(file).is_file() &&
        std::ranges::count(files_, file, &decltype(files_)::value_type::first) == 0)
      files_.emplace_back(file, from_now ? os::stamp_of(file).size : 0);
  }
}

void LogFollower::follow(const LogFile& log) {
  for (auto& [file, copied] : files_) {
    const std::uint64_t size = os::stamp_of(file).size;
    if (size == copied) continue;
    if (size < copied) copied = 0;  // it was begun anew
    std::ifstream in(file, std::ios::binary);
    in.seekg(static_cast<std::streamoff>(copied));
    for (std::string line; std::getline(in, line) && !in.eof();) {
      copied += line.size() + 1;
      log.write_line(line);
    }
  }
}

}  // namespace modproof
