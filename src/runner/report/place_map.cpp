#include "runner/report/place_map.hpp"

#include <algorithm>

#include "runner/report/text.hpp"

namespace modproof {
std::optional<PlaceMap> PlaceMap::read(const Json& json) {
  constexpr std::size_t most_corners = 8000;
  constexpr std::size_t longest_path = 2000;
  constexpr std::size_t most_marks = 50;
  constexpr std::size_t longest_text = 500;
  constexpr std::size_t longest_label = 60;
  if (json.is_null()) return std::nullopt;
  PlaceMap map{shortened(json.value("caption", ""), longest_text),
               shortened(json.value("finding", ""), longest_text)};
  std::size_t corners = 0;
  for (const Json& area : json.value("areas", Json::array())) {
    corners += area.size();
    if (corners <= most_corners && !area.empty()) map.areas.push_back(area.get<Line>());
  }
  map.path = json.value("path", Line());
  if (map.path.size() > longest_path) map.path.erase(map.path.begin(), map.path.end() - longest_path);
  for (const Json& mark : json.value("marks", Json::array())) {
    if (map.marks.size() < most_marks)
      map.marks.push_back({mark.at("at").get<Spot>(), shortened(mark.value("label", ""), longest_label)});
  }
  return map;
}

Json PlaceMap::to_json() const {
  Json marked = Json::array();
  for (const Mark& mark : marks) marked.push_back({{"at", mark.at}, {"label", mark.label}});
  return {{"caption", caption}, {"finding", finding}, {"areas", areas}, {"path", path}, {"marks", marked}};
}

}  // namespace modproof
