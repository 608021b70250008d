// What there is to try. docs/packs.md tells how a pack says so.
#pragma once

#include <deque>
#include <map>
#include <random>
#include <set>

#include "pack/pack.hpp"

namespace modproof {

struct Trial {
  std::string name;
  Json env;
  Json steps = Json::array();
  Json then = Json::array();  // follow once the adapter has looked at what the steps have done
  Json checks = Json::array();
  std::string family;
  Json note;               // the adapter's own
  bool is_late = false;    // so it gives way to another of its name
  std::string doubt;       // why a fault in it, or in one that it leads to, may be none that a player meets
  bool is_lenient = true;  // else it ends at the first step that does not work

  // Its `env` changes keys of the usual one.
  static Trial read(const Json& json, const Json& usual_env);
  Json all_steps() const;
};

// Takes each name once, and only so many of a family, as forms can lead to ever new ones.
class TrialQueue {
 public:
  void add(Trial trial);
  std::optional<Trial> take();
  std::size_t size() const { return early_.size() + late_.size(); }
  // What it has turned away, and what is still waiting.
  Names not_tried() const;

 private:
  std::deque<Trial> early_;
  std::deque<Trial> late_;
  std::set<std::string> names_;
  std::map<std::string, std::size_t> families_;
};

// Random sequences of actions, most of which go on from one that has reached new lines.
class RandomPlay {
 public:
  RandomPlay(Json env, Json actions, std::int64_t seed)
      : env_(std::move(env)), actions_(std::move(actions)), random_(static_cast<std::uint64_t>(seed)) {}

  void favour(const Trial& trial);
  // With at most that many new actions. `count` gets their number.
  Trial next(std::size_t most, std::size_t& count);

 private:
  // The standard's distributions differ between libraries.
  std::size_t below(std::size_t limit) { return static_cast<std::size_t>(random_() % limit); }
  Json chosen(const Json& pattern);

  Json env_;
  Json actions_;
  std::mt19937_64 random_;
  std::vector<Json> favoured_;
  std::size_t sequences_ = 0;
};

// Keys, buttons and clicks, as far as the game takes them.
Json actions_of_any_game(const Pack& pack);

// The fewest of the steps with which `still_fails` holds, as far as that many tries tell.
Json shrink(Json steps, const std::function<bool(const Json&)>& still_fails, std::size_t tries);

}  // namespace modproof
