#pragma once

#include "steps/check.hpp"

namespace modproof {

constexpr const char* unbounded_flaw =
    "this check cannot fail, as min is 0 and there is no max: raise min, or add max";

// How often something must have come.
struct Count {
  std::size_t min = 1;
  std::optional<std::size_t> max;

  Count() = default;
  explicit Count(Form& form);

  std::optional<std::string> flaw() const;
  Mismatches judge(const std::string& check, std::size_t found) const;
};

// Why waiting for or counting lines like this would prove nothing.
std::optional<std::string> flaw_of(const Pattern& pattern, const Count& count);

}  // namespace modproof
