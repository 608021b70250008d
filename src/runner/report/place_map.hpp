// Where a failed test ended, seen from above. docs/packs.md describes it as the answer of `adapter.map`.
#pragma once

#include <array>
#include <optional>

#include "protocol/json.hpp"
#include "protocol/names.hpp"

namespace modproof {

struct PlaceMap {
  using Spot = std::array<double, 2>;  // to the right, and up
  using Line = std::vector<Spot>;
  struct Mark {
    Spot at{};
    std::string label;
  };

  std::string caption;
  std::string finding;  // what is amiss there, if anything is
  std::vector<Line> areas;
  Line path;
  std::vector<Mark> marks;  // the first is what the map is about

  // Cuts it to a bounded size. Null gives none; throws Json::exception if it is no map.
  static std::optional<PlaceMap> read(const Json& json);

  Json to_json() const;
};

}  // namespace modproof
