#include "trails.hpp"

#include <cmath>

#include "progress.hpp"

namespace supertuxkart {

void Trails::watch() {
  constexpr double interval_s = 0.2;
  // A battle's clock may count down.
  if (!sees_karts_ || (!trails_.empty() && std::abs(now_s() - looked_at_s_) < interval_s)) return;
  looked_at_s_ = now_s();
  trails_.resize(game_.karts().size());
  for (std::size_t i = 0; i < trails_.size(); ++i) extend(trails_[i], i);
}

float Trails::distance(std::size_t index) const {
  return distance_of(game_, index, index < trails_.size() ? trails_[index].latest : std::nullopt);
}

void Trails::note_rescue(std::size_t index) {
  if (index < trails_.size()) ++trails_[index].rescues;
}

void Trails::extend(Trail& trail, std::size_t index) const {
  constexpr std::size_t longest_path = 1500;
  constexpr float least_step = 1;
  const Vector at = position_of_kart(game_, game_.karts()[index].get());
  const bool is_first = trail.path.empty();
  if (is_first || std::hypot(at[0] - trail.path.back()[0], at[2] - trail.path.back()[2]) >= least_step)
    trail.path.push_back(at);
  if (trail.path.size() > longest_path) trail.path.pop_front();
  if (!game_.has_laps()) return;
  const float distance = distance_of(game_, index, trail.latest);
  trail.latest = distance;
  if (!is_first && distance < trail.distance + least_step) return;
  trail.furthest = at;
  trail.distance = distance;
  trail.reached_at_s = now_s();
  trail.has_advanced = !is_first;
  trail.rescues = 0;
}

}  // namespace supertuxkart
