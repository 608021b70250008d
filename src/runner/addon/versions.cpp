#include "runner/addon/versions.hpp"

#include <array>
#include <cstdlib>
#include <sstream>

#include "protocol/pattern.hpp"

namespace modproof {
namespace {

using Version = std::array<unsigned long, 3>;

Version parse_version(const std::string& text) {
  Version version{};
  std::istringstream parts(text);
  std::string part;
  for (unsigned long& number : version) {
    if (std::getline(parts, part, '.')) number = std::strtoul(part.c_str(), nullptr, 10);
  }
  return version;
}

std::string text_of_version(const Version& version) {
  return fmt::format("{}.{}.{}", version[0], version[1], version[2]);
}

// The first that differs from it in one of its first `parts`.
std::string version_after(Version version, std::size_t parts) {
  ++version.at(parts - 1);
  std::fill(version.begin() + static_cast<std::ptrdiff_t>(parts), version.end(), 0);
  return text_of_version(version);
}

std::string comparisons_of(const std::string& comparator) {
  const Names digits = Pattern(R"(\A[\s<>=~^]*(\d+(?:\.\d+){0,2}))").groups_in(comparator);
  if (digits.empty()) return comparator;
  std::string sign = comparator.substr(0, comparator.find(digits[0]));
  std::erase(sign, ' ');
  const Version version = parse_version(digits[0]);
  const auto given = static_cast<std::size_t>(std::ranges::count(digits[0], '.')) + 1;
  if (sign == ">=" || sign == "<") return sign + text_of_version(version);
  if (sign == ">") return ">=" + version_after(version, given);
  if (sign == "<=") return "<" + version_after(version, given);
  std::size_t fixed = std::min<std::size_t>(given, version[0] > 0 ? 1 : version[1] > 0 ? 2 : 3);
  if (sign == "~") fixed = std::min<std::size_t>(given, 2);
  if (sign == "=" || (sign.empty() && Pattern(R"(\.[*xX])").found_in(comparator))) fixed = given;
  return fmt::format(">={}, <{}", text_of_version(version), version_after(version, fixed));
}

}  // namespace

bool version_satisfies(const std::string& version, const std::string& wanted) {
  const Version have = parse_version(version);
  for (std::size_t at = 0; (at = wanted.find_first_not_of(", *", at)) != std::string::npos;) {
    const std::size_t digits = wanted.find_first_of("0123456789", at);
    if (digits == std::string::npos) return false;
    std::string sign = wanted.substr(at, digits - at);
    std::erase(sign, ' ');
    at = wanted.find_first_of(", ", digits);
    const Version bound = parse_version(wanted.substr(digits, at - digits));
    const bool same_minor = have[0] == bound[0] && have[1] == bound[1];
    const bool holds = ((sign.empty() || sign == ">=") && have >= bound) || (sign == ">" && have > bound) ||
                       (sign == "<" && have < bound) || (sign == "<=" && have <= bound) ||
                       ((sign == "=" || sign == "==") && have == bound) ||
                       (sign == "~" && have >= bound && same_minor) ||
                       (sign == "^" && have >= bound && (bound[0] == 0 ? same_minor : have[0] == bound[0]));
    if (!holds) return false;
  }
  return true;
}

std::string comparisons_of_semver(const std::string& range) {
  Names all;
  for (const std::string& comparator : Pattern("([^,]+)").groups_in(range))
    all.push_back(comparisons_of(comparator));
  return join(all);
}

}  // namespace modproof
