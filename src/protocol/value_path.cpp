#include "protocol/value_path.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

namespace modproof {
namespace {

bool is_name_character(char character) {
  const auto byte = static_cast<unsigned char>(character);
  return std::isalnum(byte) != 0 || byte == '_' || byte == '-' || byte >= 0x80;
}

}  // namespace

std::optional<ValuePath> ValuePath::parse_pattern(std::string_view text) {
  ValuePath path{std::string(text), {}, {}};
  while (true) {
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, is_name_character) - text.begin());
    if (length == 0) return std::nullopt;
    path.shape += text.substr(0, length);
    text.remove_prefix(length);
    while (text.starts_with('[')) {
      const std::size_t close = text.find_first_of("[]", 1);
      if (close == std::string_view::npos || text[close] != ']') return std::nullopt;
      path.indices.emplace_back(text.substr(1, close - 1));
      path.shape += "[]";
      text.remove_prefix(close + 1);
    }
    if (text.empty()) return path;
    if (!text.starts_with('.')) return std::nullopt;
    path.shape += '.';
    text.remove_prefix(1);
  }
}

std::optional<ValuePath> ValuePath::parse(std::string_view text) {
  std::optional<ValuePath> path = parse_pattern(text);
  if (path && std::ranges::any_of(path->indices, &std::string::empty)) return std::nullopt;
  return path;
}

ValuePath ValuePath::read(const Node& node, const std::string& text) {
  std::optional<ValuePath> path = parse(text);
  if (path) return std::move(*path);
  if (!text.empty()) {
    node.error(fmt::format("\"{}\" is no value path: write names, dots and indices, as in a[0].b", text));
  }
  return {};
}

std::string ValuePath::with_indices(const Names& chosen) const {
  std::string result;
  std::size_t used = 0;
  for (const char character : shape) {
    if (character == ']') result += used < chosen.size() && !chosen[used].empty() ? chosen[used] : "0";
    if (character == ']') ++used;
    result += character;
  }
  return result;
}

Names ValuePath::choices(std::size_t index) const {
  Names names;
  if (indices[index].empty()) return names;
  std::istringstream list(indices[index]);
  for (std::string name; std::getline(list, name, '|');) names.push_back(name);
  return names;
}

}  // namespace modproof
