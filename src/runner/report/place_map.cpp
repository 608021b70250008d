#include "runner/report/place_map.hpp"

#include <algorithm>

#include "runner/report/text.hpp"

namespace modproof {
namespace {

// Fits a map into a picture, at one scale for both axes.
class MapFrame {
 public:
  static constexpr double width = 530;

  explicit MapFrame(const PlaceMap::Line& spots) {
    constexpr double tallest = 400;
    const auto [left, right] = std::ranges::minmax(spots, {}, [](const PlaceMap::Spot& spot) { return spot[0]; });
    const auto [low, high] = std::ranges::minmax(spots, {}, [](const PlaceMap::Spot& spot) { return spot[1]; });
    const double across = std::max(right[0] - left[0], 1e-9);
    const double up = std::max(high[1] - low[1], 1e-9);
    scale_ = std::min((width - 2 * margin) / across, (tallest - 2 * margin) / up);
    middle_ = (left[0] + right[0]) / 2;
    top_ = high[1];
    height_ = up * scale_ + 2 * margin;
  }

  double height() const { return height_; }
  double x(const PlaceMap::Spot& spot) const { return width / 2 + (spot[0] - middle_) * scale_; }
  double y(const PlaceMap::Spot& spot) const { return margin + (top_ - spot[1]) * scale_; }

  std::string trace(const PlaceMap::Line& line) const {
    std::string data = "M";
    for (const PlaceMap::Spot& spot : line) data += fmt::format("{:.1f} {:.1f} ", x(spot), y(spot));
    return data;
  }

 private:
  static constexpr double margin = 24;
  double scale_ = 1;
  double middle_ = 0;
  double top_ = 0;
  double height_ = 0;
};

}  // namespace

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

std::string PlaceMap::to_svg() const {
  Line all = path;
  for (const Line& area : areas) all.insert(all.end(), area.begin(), area.end());
  for (const Mark& mark : marks) all.push_back(mark.at);
  if (all.empty()) return {};
  const MapFrame frame(all);

  std::string svg = fmt::format(R"(<svg class="map" viewBox="0 0 {} {:.0f}" role="img"><path class="area" d=")",
                                MapFrame::width, frame.height());
  for (const Line& area : areas) svg += frame.trace(area) + "z";
  svg += R"("/>)";
  if (!path.empty()) svg += fmt::format(R"(<path class="curve" d="{}h0"/>)", frame.trace(path));
  // Backwards, so that the first lies on top.
  for (std::size_t i = marks.size(); i-- > 0;) {
    const double x = frame.x(marks[i].at);
    const double y = frame.y(marks[i].at);
    const bool is_on_the_right = x > MapFrame::width / 2;
    svg += fmt::format(R"(<g class="{}"><circle cx="{:.1f}" cy="{:.1f}" r="{}"/>)", i == 0 ? "spot" : "mark", x, y,
                       i == 0 ? 7 : 3);
    svg += fmt::format(R"(<text class="{}" x="{:.1f}" y="{:.1f}">{}</text></g>)", is_on_the_right ? "end" : "",
                       x + (is_on_the_right ? -8 : 8), i == 0 ? y - 9 : y + 14, markup_text(marks[i].label));
  }
  return svg + "</svg>";
}

}  // namespace modproof
