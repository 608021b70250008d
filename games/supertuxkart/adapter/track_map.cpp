#include "track_map.hpp"

#include <cmath>
#include <optional>

#include "autopilot.hpp"
#include "kart_values.hpp"
#include "progress.hpp"

namespace supertuxkart {
namespace {

std::string whole(double number) { return std::to_string(std::lround(number)); }

// To a tenth of a metre, which keeps the report small.
Value from_above(const Vector& at) {
  return Value::list(std::round(double{at[0]} * 10) / 10, std::round(double{at[2]} * 10) / 10);
}

// The quads of the driveline or the navmesh. Of very many, an even selection.
Value ground(const Game& game) {
  constexpr std::size_t most_quads = 2000;
  Value areas = Value::list();
  if (game.global("graph") == nullptr) return areas;
  const auto& quads = game.field<std::vector<Object>>(game.global("graph"), "graph.quads");
  for (std::size_t i = 0; i < quads.size(); i += quads.size() / most_quads + 1) {
    Value corners = Value::list();
    for (const Vector& corner : game.field<std::array<Vector, 4>>(quads[i], "quad.corners"))
      corners.push_back(from_above(corner));
    areas.push_back(corners);
  }
  return areas;
}

class TrackMap {
 public:
  TrackMap(const Game& game, const Trails& trails)
      : game_(game), trails_(trails), player_(index_of_kart(game, "player")) {}

  Value describe() const {
    const std::optional<std::size_t> stuck = find_stuck();
    const std::size_t subject = stuck.value_or(player_);
    const Trail& trail = trails_.all()[subject];
    Value path = Value::list();
    for (const Vector& at : trail.path) path.push_back(from_above(at));
    path.push_back(from_above(position_of(subject)));

    Value marks = Value::list(stuck ? mark(trail.furthest, name_of(subject) + " gets no further")
                                    : mark(position_of(subject), name_of(subject)));
    // Karts are often close together, and their names would cover each other.
    for (std::size_t i = 0; i < trails_.all().size(); ++i) {
      if (i != subject) marks.push_back(mark(position_of(i), ""));
    }
    const std::string caption = game_.track() + " from above, with x to the right and z up: the " +
                                (game_.has_laps() ? "driveline" : "navmesh") + ", the path of " + name_of(subject) +
                                ", and a dot for each other kart";
    return Value::object("caption", caption, "finding", stuck ? finding(subject) : "", "areas", ground(game_),
                         "path", path, "marks", marks);
  }

 private:
  static Value mark(const Vector& at, const std::string& label) {
    return Value::object("at", from_above(at), "label", label);
  }

  Vector position_of(std::size_t index) const { return position_of_kart(game_, game_.karts()[index].get()); }
  std::string name_of(std::size_t index) const {
    return "car[" + (index == player_ ? "player" : std::to_string(index)) + "]";
  }

  // A kart that nobody drives stands still, and is not stuck.
  bool is_stuck(std::size_t index) const {
    constexpr double patience_s = 10;
    const Trail& trail = trails_.all()[index];
    return game_.has_laps() && trails_.now_s() - trail.reached_at_s >= patience_s &&
           !game_.call<bool>("kart.finished", game_.karts()[index].get()) &&
           (index != player_ || trail.has_advanced || is_on_autopilot(game_));
  }

  std::optional<std::size_t> find_stuck() const {
    if (is_stuck(player_)) return player_;
    for (std::size_t i = 0; i < trails_.all().size(); ++i) {
      if (is_stuck(i)) return i;
    }
    return std::nullopt;
  }

  std::string finding(std::size_t index) const {
    const Trail& trail = trails_.all()[index];
    const double length = lap_length(game_);
    const double lap = std::ceil(trail.distance / length - 1e-6) - 1;
    const std::string place = trail.distance <= 0 ? "before the start line"
                                                  : whole(trail.distance - lap * length) + " m into the " +
                                                        whole(length) + " m of lap " + whole(lap + 1);
    std::string text = name_of(index) + " is stuck " + place + ", at x " + whole(trail.furthest[0]) + ", y " +
                       whole(trail.furthest[1]) + ", z " + whole(trail.furthest[2]) +
                       ": it has got no further for " + whole(trails_.now_s() - trail.reached_at_s) + " s";
    if (trail.rescues > 0)
      text += ", and was rescued " + (trail.rescues == 1 ? "once" : std::to_string(trail.rescues) + " times");
    return text;
  }

  const Game& game_;
  const Trails& trails_;
  std::size_t player_;
};

}  // namespace

Value track_map(const Game& game, const Trails& trails) {
  return trails.all().empty() || !game.mod().has_row("map") ? Value() : TrackMap(game, trails).describe();
}

}  // namespace supertuxkart
