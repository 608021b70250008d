// Where karts and the ball are, and how they move.
#pragma once

#include "game.hpp"

namespace supertuxkart {

// As the game's physics keeps one: x, y, z and a spare.
struct Vector : std::array<float, 4> {};

Vector position_of_kart(const Game& game, Object kart);
Vector position_of_body(const Game& game, Object body);

// These keep the heading and the speed. A kart crosses no lap line or check line on the way.
void move_kart(const Game& game, Object kart, const Vector& position);
void move_body(const Game& game, Object body, const Vector& position);

void set_speed(const Game& game, Object kart, float speed);
void set_mass(const Game& game, Object kart, float mass);

// Serves `<name>` and its `.x`, `.y` and `.z`. Both functions get the indices of the path.
void add_position(Mod& mod, const std::string& name, const std::function<Vector(const Value&)>& get,
                  const std::function<void(const Value&, const Vector&)>& set);

}  // namespace supertuxkart
