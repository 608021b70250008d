#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/document.hpp"

namespace modproof {

// The name of a live value, such as `unit[3].arm[left].health`.
struct ValuePath {
  std::string text;
  std::string shape;  // with the indices left out: `unit[].arm[].health`
  Names indices;

  // In a pattern, an index is empty, or lists the names that it takes: `unit[].arm[left|right].health`.
  static std::optional<ValuePath> parse(std::string_view text);
  static std::optional<ValuePath> parse_pattern(std::string_view text);
  static ValuePath read(const Node& node, const std::string& text);

  // The shape with these indices put in; "0" for any that are lacking.
  std::string with_indices(const Names& chosen) const;

  // The names that a pattern lists for an index; none if it takes any.
  Names choices(std::size_t index) const;
};

}  // namespace modproof
