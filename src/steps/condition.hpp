// Conditions on one value: the `value` check, and the `wait` for a value.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "protocol/failure.hpp"

namespace modproof {

struct Condition {
  enum class Kind : std::uint8_t { between, greater_than, less_than, equals, is };
  Kind kind;
  std::vector<Json> operands;  // two for `between`
};

struct ValueCheck {
  // Gives the value of an `as` name, or else of a path. Throws if it is neither.
  using Lookup = std::function<Json(const std::string& name)>;

  std::string subject;
  std::vector<Condition> conditions;

  static ValueCheck read(const Node& subject, const Node& check, Fields& fields);

  // The subject, and the operands that name other values.
  Names names() const;

  // As `flaw_of` a check.
  std::optional<std::string> flaw() const;

  std::optional<Mismatch> judge(const Lookup& lookup) const;
};

// Reads `[low, high]`.
Range read_bounds(const Node& node);

}  // namespace modproof
