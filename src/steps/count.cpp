#include "steps/count.hpp"

namespace modproof {

Count::Count(Form& form) {
  const std::optional<std::size_t> least = form.integer("min", "At least so often", {.min = 0});
  const std::optional<std::size_t> most = form.integer("max", "At most so often", {.min = 0});
  const std::optional<std::size_t> exact = form.integer("count", "Exactly so often", {.min = 0});
  form.refuse_if(exact && (least || most), "give either count, or min and max");
  form.refuse_if(!exact && least && most && *least > *most, "min is above max, so this can never hold");
  min = exact.value_or(least.value_or(most ? 0 : 1));
  max = exact ? exact : most;
}

std::optional<std::string> Count::flaw() const {
  return min == 0 && !max ? std::optional<std::string>(unbounded_flaw) : std::nullopt;
}

Mismatches Count::judge(const std::string& check, std::size_t found) const {
  if (found >= min && found <= max.value_or(found)) return {};
  if (!max) return {{check, fmt::format("at least {}", min), found}};
  if (min == max) return {{check, fmt::format("exactly {}", min), found}};
  if (min == 0) return {{check, fmt::format("at most {}", *max), found}};
  return {{check, fmt::format("{} to {}", min, *max), found}};
}

std::optional<std::string> flaw_of(const Pattern& pattern, const Count& count) {
  if (auto flaw = count.flaw()) return flaw;
  if (!count.max && count.min == 1 && pattern.found_in("") && pattern.found_in("[modproof] ~"))
    return fmt::format("this check cannot fail, as /{}/ is found in any line: write what the line must hold",
                       pattern.source());
  return pattern.flaw();
}

}  // namespace modproof
