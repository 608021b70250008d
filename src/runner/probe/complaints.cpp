#include "runner/probe/complaints.hpp"

#include <set>

#include "protocol/pattern.hpp"

namespace modproof {
namespace {

constexpr const char* words_of_failure =
    R"((?i)\b(error|fatal|failed|failure|exception|invalid|unrecogni[sz]ed|malformed|could not|couldn't|cannot|unable to)\b)";

// A regex for the line and all that are like it.
std::string shape_of(const std::string& line) {
  static const Pattern pieces(R"((\S*/\S*|\d[\da-fx]*|[^\s\d]+|\s+))");
  std::string shape;
  for (const std::string& piece : pieces.groups_in(line.substr(0, 300))) {
    const bool is_number = std::isdigit(static_cast<unsigned char>(piece[0])) != 0;
    shape += piece.find('/') != std::string::npos ? "\\S*" : is_number ? "\\w+" : Pattern::quote(piece);
  }
  return shape;
}

}  // namespace

Names unusual_lines(const Names& log, const Names& usual) {
  std::set<std::string> seen;
  for (const std::string& line : usual) seen.insert(shape_of(line));
  Names lines;
  for (const std::string& line : log) {
    if (!line.empty() && !line.starts_with("[modproof]") && seen.insert(shape_of(line)).second)
      lines.push_back(line);
  }
  return lines;
}

Json rules_for_complaints(const Names& broken, const Names& usual) {
  constexpr std::size_t most_patterns = 8;
  const Pattern failure(words_of_failure);
  Names faults{failure.source() + ".*"};
  // Another break may lack such a word, and begin with the same ones.
  const Pattern wording(R"(((?<![\w/.])[A-Za-z]{2,}(?: [A-Za-z]{2,}){1,2})\b)");
  for (const std::string& line : broken) {
    const Names words = wording.groups_in(line);
    if (words.empty() || words[0].find("zzqq") != std::string::npos || faults.size() == most_patterns) continue;
    const auto has_them = [&](const std::string& other) { return other.find(words[0]) != std::string::npos; };
    if (std::ranges::none_of(usual, has_them)) add_once(faults, words[0]);
  }
  faults[0] = "(?i)(.*" + faults[0].substr(std::string_view("(?i)").size()) + ")";

  std::set<std::string> noise{R"(^\[(modproof|test)\] )"};
  for (const std::string& line : usual) {
    if (failure.found_in(line)) noise.insert(shape_of(line));
  }
  return {{"faults", faults}, {"noise", noise}};
}

}  // namespace modproof
