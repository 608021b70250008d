#include "race.hpp"

#include <algorithm>

#include "kart_values.hpp"
#include "progress.hpp"
#include "track_map.hpp"

namespace supertuxkart {

Race::Race(Game& game)
    : game_(game),
      sees_events_(game.mod().has_row("race_events")),
      sees_laps_(game.mod().has_row("laps")),
      sees_rescues_(game.mod().has_row("rescues")),
      trails_(game) {
  add_values();
  game.mod().add_command("adapter.objects", "", [this](const Value&) { return describe_objects(); });
  game.mod().add_command("adapter.map", "", [this](const Value&) { return track_map(game_, trails_); });
}

// The game counts from -1, as the grid lies before the line.
int Race::completed_laps(std::size_t index) const {
  require_laps(game_);
  return std::max(game_.call<int>("world.finished_laps", game_.world(), static_cast<unsigned>(index)), 0);
}

int Race::laps() const {
  return game_.field<std::vector<int>>(game_.race(), "race.laps").at(static_cast<std::size_t>(game_.round()));
}

Value Race::instance_id(std::size_t index) const { return 100'000 + serial_ * 100 + static_cast<int>(index); }

void Race::add_values() {
  Mod& mod = game_.mod();
  mod.add_value("car[].lap", "",
                [this](const Value& indices) { return completed_laps(index_of_kart(game_, indices[0])); });
  mod.add_value("car[].distance", "",
                [this](const Value& indices) { return trails_.distance(index_of_kart(game_, indices[0])); });
  mod.add_value("car[].progress", "", [this](const Value& indices) {
    const float distance = trails_.distance(index_of_kart(game_, indices[0]));
    return std::clamp(distance / lap_length(game_) / static_cast<float>(laps()), 0.0F, 1.0F);
  });
  mod.add_value("car[].index", "", [this](const Value& indices) { return index_of_kart(game_, indices[0]); });
  mod.add_value("car[].id", "",
                [this](const Value& indices) { return instance_id(index_of_kart(game_, indices[0])); });

  const auto of_race = [&](const std::string& name, const std::function<Value()>& get) {
    mod.add_value("race." + name, "", [this, get](const Value&) {
      game_.running_world();
      return get();
    });
  };
  of_race("track", [this] { return game_.track(); });
  of_race("round", [this] { return game_.round() + 1; });
  of_race("rounds", [this] { return game_.rounds().size(); });
  of_race("laps", [this] { return laps(); });
  of_race("lap_length", [this] { return lap_length(game_); });
  of_race("reverse", [this] {
    const auto& reversed = game_.field<std::vector<bool>>(game_.race(), "race.reversed");
    return game_.has_laps() && reversed.at(static_cast<std::size_t>(game_.round())) &&
           game_.field<bool>(game_.track_named(game_.track()), "track.has_reverse");
  });
  mod.add_value("race.cars", "",
                [this](const Value&) { return game_.world() != nullptr ? game_.karts().size() : 0; });
}

Value Race::describe_objects() const {
  Value all = Value::list();
  Value players = Value::list();
  Value others = Value::list();
  for (std::size_t i = 0; game_.world() != nullptr && i < game_.karts().size(); ++i) {
    Object kart = game_.karts()[i].get();
    const bool is_players = kart == game_.player_kart();
    const Value instance = Value::object("id", instance_id(i), "path", "car[" + std::to_string(i) + "]", "address",
                                         reinterpret_cast<std::uintptr_t>(kart), "current", is_players);
    all.push_back(instance);
    (is_players ? players : others).push_back(instance);
  }
  const auto kind = [](const char* name, const char* help, const Value& instances) {
    return Value::object("name", name, "help", help, "values", "car[]", "instances", instances);
  };
  return Value::list(kind("kart", "every kart", all), kind("car", "another name for kart", all),
                     kind("player_kart", "the player's kart, whoever drives it", players),
                     kind("ai_kart", "the other karts", others));
}

void Race::begin_anew() {
  world_ = nullptr;
  watch();
}

void Race::watch() {
  if (!sees_events_) return;
  Object world = game_.world();
  const bool is_other = std::exchange(world_, world) != world;
  if (world == nullptr) {
    trails_.forget();
    return;
  }
  const Phase phase = game_.phase();
  if (is_other || (std::exchange(phase_, phase) > Phase::setup && phase <= Phase::setup)) {
    ++serial_;
    phase_ = phase;
    is_race_ = game_.is_in_race() && game_.player_kart() != nullptr;
    started_ = finished_ = false;
    player_laps_ = 0;
    player_index_ = is_race_ ? index_of_kart(game_, "player") : 0;
    rescuing_.clear();
    trails_.forget();
    if (is_race_) game_.mod().emit("session.start", game_.track());
  }
  if (!is_race_ || phase == Phase::paused) return;
  if (phase >= Phase::go && phase < Phase::finished && !std::exchange(started_, true))
    game_.mod().emit("race.start");
  watch_karts();
  trails_.watch();
  if (phase >= Phase::finished && !std::exchange(finished_, true)) game_.mod().emit("race.finish");
}

void Race::watch_karts() {
  if (sees_laps_ && game_.has_laps() && !finished_ && completed_laps(player_index_) > player_laps_) {
    game_.mod().emit("lap", std::to_string(++player_laps_));
  }
  if (!sees_rescues_) return;
  const Karts& karts = game_.karts();
  rescuing_.resize(karts.size());
  for (std::size_t i = 0; i < karts.size(); ++i) {
    const bool rescuing = game_.is_a(game_.field(karts[i].get(), "kart.animation"), "rescue_animation.type");
    if (rescuing && !rescuing_[i]) {
      game_.mod().emit("car.reset", "car[" + std::to_string(i) + "]");
      trails_.note_rescue(i);
    }
    rescuing_[i] = rescuing;
  }
}

}  // namespace supertuxkart
