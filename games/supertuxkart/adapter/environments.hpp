#pragma once

#include "game.hpp"
#include "menus.hpp"
#include "race.hpp"

namespace supertuxkart {

// Takes the game to where a test starts, through the calls that its own menus make.
class Environments {
 public:
  Environments(Game& game, Menus& menus, Race& race) : game_(game), menus_(menus), race_(race) {}

  // `env` has been checked against game.json, and has its defaults.
  Task<Value> enter(Value env);

  void skip_race();

 private:
  void start_benchmark(const Value& env);
  void start_battle(const Value& env);
  void start_soccer(const Value& env);
  void start_match(const Value& env, const std::string& arena, int karts);
  void start_grand_prix(const Value& env, Object box, int round);
  void start_session(const Value& env);
  Task<> load_career(Value env);
  void set_up_race(const Value& env, Mode mode, int karts);
  void start_single_race(const Value& env, const std::string& track, int laps);
  void load_round(int round);
  void move_player_to(std::size_t grid_index);
  void choose_profile(unsigned id);

  Game& game_;
  Menus& menus_;
  Race& race_;
};

}  // namespace supertuxkart
