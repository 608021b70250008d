// The karts, tracks and Grands Prix that the game has loaded.
#pragma once

#include <string>

#include "game.hpp"

namespace supertuxkart {

// Each gives the game's name for what a test asks for, or refuses with the names that exist. An addon's kart or
// track wins over the game's own of the same name, so that a test never passes on the wrong one.
std::string find_kart(const Game& game, const std::string& name);
std::string find_race_track(const Game& game, const std::string& name);
std::string find_arena(const Game& game, const std::string& name);
std::string find_soccer_field(const Game& game, const std::string& name);
Object find_grand_prix(const Game& game, const std::string& name);

// Each refuses, with what the track lacks.
void require_reverse(const Game& game, const std::string& track);
void require_navmesh(const Game& game, const std::string& arena);
void require_room(const Game& game, const std::string& arena, int karts);

// The first that the game has.
Object default_grand_prix(const Game& game);

// The tracks of it that the current player may race.
Names tracks_of(const Game& game, Object grand_prix);

// Which of those `track` is. Refuses one outside it, with the reason.
int round_of(const Game& game, Object grand_prix, const std::string& track);

// Throws unless the game has loaded each of the {folder, name, replaces} that an addon gave it.
void confirm_loaded(const Game& game, const Value& content);

}  // namespace supertuxkart
