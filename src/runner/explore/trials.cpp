#include "runner/explore/trials.hpp"

#include <fmt/format.h>

namespace modproof {
namespace {

constexpr std::size_t most_of_a_family = 600;

void append(Json& steps, const Json& more) {
  if (more.is_array()) {
    steps.insert(steps.end(), more.begin(), more.end());
  } else {
    steps.push_back(more);
  }
}

}  // namespace

Trial Trial::read(const Json& json, const Json& usual_env) {
  Trial trial{json.at("name").get<std::string>(),
              usual_env,
              json.at("steps"),
              json.value("then", Json::array()),
              json.value("assert", Json::array()),
              json.value("family", ""),
              json.value("note", Json()),
              json.value("late", false),
              json.value("doubt", "")};
  if (const Json env = json.value("env", Json()); env.is_object()) trial.env.update(env);
  return trial;
}

Json Trial::all_steps() const {
  Json all = steps;
  append(all, then);
  return all;
}

void TrialQueue::add(Trial trial) {
  if (trial.is_late) return late_.push_back(std::move(trial));
  if (!names_.insert(trial.name).second) return;
  // The adapter has seen a sign of that one.
  if (!trial.checks.empty()) return early_.push_front(std::move(trial));
  if (trial.family.empty() || ++families_[trial.family] <= most_of_a_family) early_.push_back(std::move(trial));
}

std::optional<Trial> TrialQueue::take() {
  for (; early_.empty() && !late_.empty(); late_.pop_front()) {
    if (names_.insert(late_.front().name).second) early_.push_back(std::move(late_.front()));
  }
  if (early_.empty()) return std::nullopt;
  Trial trial = std::move(early_.front());
  early_.pop_front();
  return trial;
}

Names TrialQueue::not_tried() const {
  Names names = names_of(early_);
  std::ranges::move(names_of(late_), std::back_inserter(names));
  for (const auto& [family, count] : families_) {
    if (count > most_of_a_family) names.push_back(fmt::format("{} more of {}", count - most_of_a_family, family));
  }
  return names;
}

void RandomPlay::favour(const Trial& trial) {
  constexpr std::size_t longest = 100;
  const auto restarts = [](const Json& step) { return step.contains("restart"); };
  if (trial.env == env_ && trial.doubt.empty() && trial.steps.size() <= longest &&
      std::ranges::none_of(trial.steps, restarts))
    favoured_.push_back(trial.steps);
}

Json RandomPlay::chosen(const Json& pattern) {
  if (pattern.contains("one_of")) {
    const Json& choices = pattern["one_of"];
    return choices.empty() ? Json() : chosen(choices.at(below(choices.size())));
  }
  Json value = pattern.is_array() ? Json::array() : pattern.is_object() ? Json::object() : pattern;
  for (std::size_t i = 0; pattern.is_array() && i < pattern.size(); ++i) value.push_back(chosen(pattern[i]));
  if (!pattern.is_object()) return value;
  for (const auto& [key, member] : pattern.items()) value[key] = chosen(member);
  return value;
}

Trial RandomPlay::next(std::size_t most, std::size_t& count) {
  constexpr std::size_t actions_in_a_row = 60;
  constexpr std::size_t longest_piece = 10;
  Trial trial{fmt::format("random sequence {}", ++sequences_), env_};
  // The later of two, as those lie deeper in the game.
  if (!favoured_.empty() && below(5) > 0) {
    const std::size_t one = below(favoured_.size());
    trial.steps = favoured_[std::max(one, below(favoured_.size()))];
  }
  for (count = 0; count < std::min(most, actions_in_a_row); ++count) {
    const Json* piece = !favoured_.empty() && below(4) == 0 ? &favoured_[below(favoured_.size())] : nullptr;
    append(trial.steps, piece != nullptr && piece->size() <= longest_piece
                            ? *piece
                            : chosen(actions_.at(below(actions_.size()))));
  }
  return trial;
}

Json actions_of_any_game(const Pack& pack) {
  Json actions = Json::parse(R"([
    {"key": {"press": {"one_of": ["up", "down", "left", "right", "enter", "space", "enter", "escape"]}, "settle_ms": 0}},
    {"key": {"press": {"one_of": ["up", "down", "left", "right", "w", "a", "s", "d"]}, "ms": {"one_of": [120, 1000]}, "settle_ms": 0}},
    {"key": {"press": {"one_of": ["b", "c", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "t", "u", "v", "x", "y", "z",
                                  "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "tab", "backspace", "left_shift", "left_ctrl"]}, "settle_ms": 0}},
    {"pad": {"press": {"one_of": ["a", "b", "x", "y", "lb", "rb", "start", "back", "up", "down", "left", "right"]}, "settle_ms": 0}},
    {"mouse": {"to": [{"one_of": [20, 100, 180, 260, 320, 400, 480, 560, 620]}, {"one_of": [20, 80, 140, 200, 240, 300, 360, 420, 460]}],
               "press": {"one_of": ["left", "left", "right"]}}},
    {"wait": {"ms": {"one_of": [200, 3000]}}}])");
  std::erase_if(actions.get_ref<Json::array_t&>(),
                [&](const Json& action) { return pack.lack_of(action.begin().key()).has_value(); });
  return actions;
}

Json shrink(Json steps, const std::function<bool(const Json&)>& still_fails, std::size_t tries) {
  for (std::ptrdiff_t size = (std::ssize(steps) + 1) / 2; size > 0 && tries > 0;) {
    const std::size_t before = steps.size();
    for (std::ptrdiff_t end = std::ssize(steps); end > 0 && tries > 0; end -= size, --tries) {
      Json fewer = steps;
      fewer.erase(fewer.begin() + std::max<std::ptrdiff_t>(end - size, 0), fewer.begin() + end);
      if (still_fails(fewer)) steps = std::move(fewer);
    }
    // Without one step, another may no longer be needed.
    if (size > 1 || steps.size() == before) size = size > 1 ? (size + 1) / 2 : 0;
  }
  return steps;
}

}  // namespace modproof
