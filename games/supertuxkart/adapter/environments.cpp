#include "environments.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "autopilot.hpp"
#include "content.hpp"
#include "player.hpp"

namespace supertuxkart {
namespace {

using modproof::invalid;
using modproof::next_frame;

constexpr int default_laps = 3;

// 0 to 110, in four equal bands: novice, intermediate, expert, SuperTux.
int level_of(const Value& env) { return env["ai_difficulty"].as<int>() * 4 / 111; }

std::string text(const Value& env, const char* key) { return env[key].value_or(std::string()); }

// From one of an object's bases to its start, by the distance that its table of virtual functions holds.
Object whole_object(Object base) {
  return static_cast<char*>(base) + (*static_cast<const std::ptrdiff_t* const*>(base))[-2];
}

// An entry of the race manager's grid. Only the two strings cannot be moved as bytes.
struct GridEntry {
  std::string kart;
  std::string player;
  std::array<std::byte, 40> rest;
};

}  // namespace

Task<Value> Environments::enter(Value env) {
  const std::string kind = text(env, "kind");
  if (kind == "none") co_return Value();
  // Going home would make up a player, and the test would pass on a blank career.
  if (kind == "career" && game_.profiles().empty())
    throw invalid("the game could not read a player from the fixture's players.xml");
  menus_.go_home();
  menus_.watch();
  if (kind == "benchmark") start_benchmark(env);
  if (kind == "battle") start_battle(env);
  if (kind == "soccer") start_soccer(env);
  if (kind == "session") start_session(env);
  if (kind == "career") co_await load_career(env);
  for (const Value& route : env["routes"].items()) {
    menus_.open_route(route.as<std::string>());
    co_await next_frame;
  }
  menus_.watch();
  co_return Value();
}

void Environments::set_up_race(const Value& env, Mode mode, int karts) {
  seat_player(game_, find_kart(game_, text(env, "driver")));
  game_.field<Mode>(game_.race(), "race.minor_mode") = mode;
  game_.field<int>(game_.race(), "race.kart_count") = karts;
  game_.field<int>(game_.race(), "race.difficulty") = level_of(env);
}

void Environments::start_single_race(const Value& env, const std::string& track, int laps) {
  const bool is_reversed = env["reverse"].value_or(false);
  if (is_reversed) require_reverse(game_, track);
  // Even without the key, as the direction of an earlier race would stay.
  if (game_.mod().has_row("reverse")) game_.field<std::vector<bool>>(game_.race(), "race.reversed") = {is_reversed};
  game_.call("race.start_single", game_.race(), std::cref(track), laps, false);
}

// The game can only go on to the next round, so it is told that it is in the one before.
void Environments::load_round(int round) {
  game_.round() = round - 1;
  game_.finish_loading();
  game_.call("race.next", game_.race());
}

// The game puts the player last, and offers no way to change the grid before it loads the track.
void Environments::move_player_to(std::size_t grid_index) {
  if (game_.row("race.grid_entry_size") != sizeof(GridEntry))
    throw invalid("grid_pos: the grid has another layout");
  auto& grid = game_.field<std::vector<GridEntry>>(game_.race(), "race.grid");
  std::rotate(grid.begin() + static_cast<std::ptrdiff_t>(grid_index), grid.end() - 1, grid.end());
  load_round(0);
}

void Environments::start_benchmark(const Value& env) {
  const std::string track = find_race_track(game_, text(env, "track"));
  if (!env["box"].is_null()) round_of(game_, find_grand_prix(game_, text(env, "box")), track);
  const int karts = env["cars"].as<int>();
  const int place = env["grid_pos"].value_or(karts);
  if (place > karts) throw invalid("refused: grid_pos is beyond the " + std::to_string(karts) + " cars");

  set_up_race(env, Mode::race, karts);
  start_single_race(env, track, env["laps"].as<int>());
  if (place < karts) move_player_to(static_cast<std::size_t>(place - 1));
  race_.begin_anew();
  set_autopilot(game_, true);

  if (env["camera"].is_null()) return;
  const std::map<std::string, int> modes{{"normal", 0}, {"closeup", 1}, {"reverse", 2}, {"leader", 3}, {"top", 5}};
  for (Object camera : game_.global<std::vector<Object>>("cameras")) {
    game_.call("camera.set_mode", camera, modes.at(text(env, "camera")));
  }
}

void Environments::start_battle(const Value& env) {
  const std::string arena = find_arena(game_, text(env, "track"));
  const bool has_lives = text(env, "mode") == "three_strikes";
  const int karts = env["cars"].value_or(has_lives ? 2 : 1);
  if (text(env, "mode") == "capture_the_flag") throw invalid("refused: the game has capture_the_flag only online");
  if (has_lives && karts == 1) throw invalid("refused: with 1 car, three_strikes is over at once");
  if (has_lives && !env["hits"].is_null()) throw invalid("refused: hits is for the mode free_for_all");
  if (has_lives && game_.global<bool>("no_graphics"))
    throw invalid("three_strikes crashes the game without graphics: give the test \"graphics\": true");
  game_.field<int>(game_.race(), "race.hits_to_win") = env["hits"].value_or(0);
  set_up_race(env, has_lives ? Mode::battle : Mode::free_for_all, karts);
  start_match(env, arena, karts);
}

void Environments::start_soccer(const Value& env) {
  const std::string field = find_soccer_field(game_, text(env, "track"));
  const int karts = env["cars"].as<int>();
  const bool is_red = text(env, "team") == teams[0];
  const int opponents = karts / 2;
  const int team_mates = karts - opponents - 1;
  set_up_race(env, Mode::soccer, karts);
  game_.call("race.set_team", game_.race(), 0U, is_red ? 0 : 1);
  game_.field<int>(game_.race(), "race.red_ai") = is_red ? team_mates : opponents;
  game_.field<int>(game_.race(), "race.blue_ai") = is_red ? opponents : team_mates;
  game_.field<int>(game_.race(), "race.goals_to_win") = env["goals"].as<int>();
  start_match(env, field, karts);
}

void Environments::start_match(const Value& env, const std::string& arena, int karts) {
  require_room(game_, arena, karts);
  game_.field<float>(game_.race(), "race.time_limit") = 0;
  start_single_race(env, arena, 1);
  race_.begin_anew();
}

// The game takes the directions from the box as it loads the first round, so that is loaded twice.
void Environments::start_grand_prix(const Value& env, Object box, int round) {
  const bool is_reversed = env["reverse"].value_or(false);
  for (const std::string& track : is_reversed ? tracks_of(game_, box) : Names()) require_reverse(game_, track);
  game_.call("race.start_grand_prix", game_.race(), box, false, false);
  for (int& laps : game_.field<std::vector<int>>(game_.race(), "race.laps")) laps = env["laps"].value_or(laps);
  const bool has_direction = !env["reverse"].is_null();
  if (has_direction)
    game_.field<std::vector<bool>>(game_.race(), "race.reversed").assign(game_.rounds().size(), is_reversed);
  if (round > 0 || has_direction) load_round(round);
}

void Environments::start_session(const Value& env) {
  const bool is_time_trial = text(env, "mode") == "time_trial";
  if (is_time_trial && text(env, "session") == "race") {
    throw invalid("refused: a time trial has no race session: remove the key, or use the mode grand_prix");
  }
  const bool has_track = !env["track"].is_null();
  Object box = nullptr;
  if (!env["box"].is_null() || !has_track) {
    box = env["box"].is_null() ? default_grand_prix(game_) : find_grand_prix(game_, text(env, "box"));
    if (tracks_of(game_, box).empty()) throw invalid("refused: the box has no track that this player may race");
  }
  const std::string track = has_track ? find_race_track(game_, text(env, "track")) : tracks_of(game_, box).front();
  const int round = box != nullptr ? round_of(game_, box, track) : 0;

  set_up_race(env, is_time_trial || text(env, "session") == "time_trial" ? Mode::time_trial : Mode::race,
              env["cars"].value_or(is_time_trial ? 1 : 4));
  if (is_time_trial || box == nullptr) {
    start_single_race(env, track, env["laps"].value_or(default_laps));
  } else {
    start_grand_prix(env, box, round);
  }
  race_.begin_anew();
}

void Environments::choose_profile(unsigned id) {
  Names ids;
  for (Object profile : game_.profiles()) {
    if (game_.field<unsigned>(profile, "player.id") == id) {
      game_.call("players.choose", game_.global("players"), profile);
      return;
    }
    ids.push_back(std::to_string(game_.field<unsigned>(profile, "player.id")));
  }
  refuse(game_, "slot", std::to_string(id), ids);
}

Task<> Environments::load_career(Value env) {
  const std::string place = text(env, "at");
  const std::string challenge = text(env, "challenge");
  if (game_.call<Object>("challenges.find", game_.global("challenges"), std::cref(challenge)) == nullptr) {
    throw invalid("unknown challenge \"" + challenge +
                  "\": name a file of the game's data/challenges, without .challenge");
  }
  if (challenge.starts_with("unlock_")) throw invalid("refused: " + challenge + " is a reward, not a race");
  if (!env["slot"].is_null()) choose_profile(env["slot"].as<unsigned>());
  game_.call("state.reset_players", game_.state_manager());
  game_.call("story.enter_overworld");
  race_.begin_anew();
  co_await next_frame;
  if (place == "team_hq") co_return;

  // The game deletes the dialog when it closes.
  constexpr std::size_t room_for_a_dialog = 4096;
  Object dialog = std::memset(::operator new(room_for_a_dialog), 0, room_for_a_dialog);
  game_.call("challenge_dialog.construct", dialog, 0.9F, 0.9F, challenge);
  menus_.watch();
  constexpr std::array<const char*, 4> levels{"novice", "intermediate", "expert", "supertux"};
  const std::string level = levels.at(static_cast<std::size_t>(level_of(env)));
  if (!menus_.has_tile(level))
    throw invalid("refused: the level " + level + " is still locked in this career: lower ai_difficulty");
  menus_.activate_tile(level);
  if (place == "weekend_hub") co_return;
  menus_.activate_tile("start");
  race_.begin_anew();
}

void Environments::skip_race() {
  if (!game_.is_in_race()) throw modproof::Failure("skip: no race is running");
  constexpr int grand_prix = 0;
  const bool has_next = game_.field<int>(game_.race(), "race.major_mode") == grand_prix &&
                        game_.round() + 1 < std::ssize(game_.rounds());
  if (game_.phase() != Phase::results) {
    menus_.close_overlays();
    game_.phase() = Phase::results;
    game_.call("world.terminate_race", game_.world());
    race_.watch();
  } else if (!has_next) {
    throw modproof::Failure("skip: the last race is already over");
  }
  if (!has_next) return;
  const bool keeps_autopilot = is_on_autopilot(game_);
  game_.call("race.rank_grand_prix", game_.race());
  if (game_.state() == State::menu_over_game) game_.call("results.clean_up", whole_object(game_.global("screen")));
  menus_.close_overlays();
  load_round(game_.round() + 1);
  race_.begin_anew();
  if (keeps_autopilot) set_autopilot(game_, true);
}

}  // namespace supertuxkart
