#include "protocol/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "os/system.hpp"

namespace modproof {
namespace {

constexpr std::size_t longest_compared = 200;
constexpr std::size_t most_listed = 100;

bool same_letter(char a, char b) {
  return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

// Insertions, deletions, changes and swaps of neighbours, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> near_miss(std::string_view name, const Names& known) {
  if (name.size() > longest_compared) return std::nullopt;
  std::optional<std::string> best;
  std::size_t best_distance = std::clamp<std::size_t>((name.size() + 1) / 3, 1, 3) + 1;
  for (const std::string& candidate : known) {
    const std::size_t distance = edit_distance(name, std::string_view(candidate).substr(0, longest_compared));
    if (distance < best_distance && distance < name.size()) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

std::optional<std::string> fault_of_name(std::string_view name) {
  constexpr std::size_t longest = 200;
  const auto is_unfit = [](unsigned char byte) {
    return byte < ' ' || byte == '/' || byte == '\\' || (os::is_windows && byte == ':');
  };
  if (!name.empty() && name.size() <= longest && !name.starts_with('.') && std::ranges::none_of(name, is_unfit))
    return std::nullopt;
  return fmt::format(
      "\"{}\" also names a folder: it cannot hold a slash or a control character, start with a dot, or be longer "
      "than {} bytes",
      name.substr(0, longest), longest);
}

void add_once(Names& names, const std::string& name) {
  if (std::ranges::find(names, name) == names.end()) names.push_back(name);
}

std::string join(const Names& names, std::string_view separator) {
  return fmt::format("{}", fmt::join(names, separator));
}

std::string unknown_name(std::string_view what, std::string_view name, const Names& known) {
  std::string message = fmt::format("unknown {} \"{}\"", what, name.substr(0, longest_compared));
  if (const auto meant = near_miss(name, known)) message += fmt::format(": did you mean \"{}\"?", *meant);
  if (known.empty()) return message + " (there are none)";
  const Names listed(known.begin(), known.begin() + static_cast<long>(std::min(known.size(), most_listed)));
  return fmt::format("{} (one of: {}{})", message, join(listed), known.size() > most_listed ? ", ..." : "");
}

std::string shortened(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string(text);
  const std::string rest = fmt::format("... ({} bytes in all)", text.size());
  std::size_t end = most_bytes - std::min(most_bytes, rest.size());
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;  // not within a character
  return std::string(text.substr(0, end)) + rest;
}

std::string percent_escaped(std::string_view text, std::string_view special) {
  std::string safe;
  for (const char character : text) {
    safe += special.find(character) == std::string_view::npos ? std::string(1, character)
                                                              : fmt::format("%{:02X}", int{character});
  }
  return safe;
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace modproof
