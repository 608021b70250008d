#include "runner/report/coverage.hpp"

#include <algorithm>

#include "os/files/files.hpp"
#include "os/files/stamp.hpp"
#include "protocol/names.hpp"

namespace modproof {
namespace {

constexpr std::string_view lcov_start = "TN:modproof\n";

}  // namespace

// Rounded down, so that 100% means every line.
std::string Coverage::Share::text() const {
  if (all == 0) return "no lines";
  const std::size_t tenths = 1000 * hit / all;
  return fmt::format("{} of {} ({}.{}%)", hit, count_of(all, "line"), tenths / 10, tenths % 10);
}

void Coverage::add(const Coverage& other) {
  for (const auto& [file, lines] : other.files) {
    Lines& own = files[file];
    for (const auto& [line, count] : lines) own[line] += count;
  }
}

Coverage::Share Coverage::share_of(const Lines& lines) {
  const auto hit = std::ranges::count_if(lines, [](const auto& line) { return line.second > 0; });
  return {static_cast<std::size_t>(hit), lines.size()};
}

Coverage::Share Coverage::share() const {
  Share sum;
  for (const auto& file : files) {
    const Share part = share_of(file.second);
    sum = {sum.hit + part.hit, sum.all + part.all};
  }
  return sum;
}

std::string Coverage::missed_in(const Lines& lines) {
  Names ranges;
  std::size_t first = 0;  // of the range in hand
  for (const auto& [line, count] : lines) {
    if (count > 0) {
      first = 0;
    } else if (first == 0) {
      first = line;
      ranges.push_back(std::to_string(line));
    } else {
      ranges.back() = fmt::format("{}-{}", first, line);
    }
  }
  return join(ranges);
}

Json Coverage::to_json() const {
  Json list = Json::array();
  for (const auto& [file, lines] : files) list.push_back({{"file", file}, {"lines", lines}});
  return list;
}

Coverage Coverage::from_json(const Json& json) {
  Coverage coverage;
  for (const Json& entry : json) entry.at("lines").get_to(coverage.files[entry.at("file").get<std::string>()]);
  return coverage;
}

std::string Coverage::to_lcov() const {
  std::string text(lcov_start);
  for (const auto& [file, lines] : files) {
    text += fmt::format("SF:{}\n", file);
    for (const auto& [line, count] : lines) text += fmt::format("DA:{},{}\n", line, count);
    const Share part = share_of(lines);
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", part.all, part.hit);
  }
  return text;
}

bool is_our_lcov(const fs::path& file) {
  return os::stamp_of(file).is_file() && os::read_file(file, lcov_start.size()).starts_with(lcov_start);
}

}  // namespace modproof
