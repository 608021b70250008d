#pragma once

#include <string>

#include "game.hpp"

namespace supertuxkart {

// Makes the current profile the only player, in this kart, as the screen for choosing a kart would.
inline void seat_player(const Game& game, const std::string& kart) {
  constexpr int devices_are_assigned = 2;
  Object state = game.state_manager();
  Object devices = game.field(game.global("input"), "input.devices");
  game.call("race.set_players", game.race(), 1, -1);
  game.call("state.reset_players", state);
  game.call<int>("state.add_player", state, game.profile(), game.call<Object>("devices.latest", devices));
  game.call("race.set_player_kart", game.race(), 0U, std::cref(kart));
  game.call("devices.set_assign_mode", devices, devices_are_assigned);
  // As the only player, this one gets the input of both the pad and the keyboard.
  game.field(devices, "devices.single_player") = game.call<Object>("state.player", state, 0);
}

// The game counts the points anew only at some of the moments at which they change.
inline int story_points(const Game& game) {
  if (game.profile() == nullptr) throw modproof::absent("there is no current player");
  Object story = game.field(game.profile(), "player.story");
  game.call("story.recount", story, false);
  return game.field<int>(story, "story.points");
}

}  // namespace supertuxkart
