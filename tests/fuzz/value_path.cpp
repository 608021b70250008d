#include "protocol/value_path.hpp"

#include "fuzz.hpp"

void modproof::try_input(const std::string& input) {
  if (const auto path = ValuePath::parse(input)) {
    const auto again = ValuePath::parse(path->with_indices(path->indices));
    require(again && again->shape == path->shape && again->indices == path->indices);
  }
  if (const auto pattern = ValuePath::parse_pattern(input)) {
    for (std::size_t index = 0; index < pattern->indices.size(); ++index) pattern->choices(index);
    pattern->with_indices({});
  }
}
