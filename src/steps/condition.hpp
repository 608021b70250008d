// Conditions on one value: the `value` check, and the `wait` for a value.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "steps/evidence.hpp"
#include "steps/form.hpp"
#include "steps/needs.hpp"

namespace modproof {

struct Condition {
  enum class Kind : std::uint8_t { between, greater_than, less_than, equals, is };
  Kind kind;
  std::vector<Json> operands;  // two for `between`
};

struct ValueConditions {
  std::string subject;
  std::vector<Condition> conditions;

  explicit ValueConditions(Form& form);

  void tell(Needs& needs) const;
  // As that of a check.
  std::optional<std::string> flaw() const;
  std::optional<Mismatch> judge(Evidence& evidence) const;
  // The subject, and the operands that name other values.
  Names names() const;
};

// Reads `[low, high]`.
Range read_bounds(const Node& node);

}  // namespace modproof
