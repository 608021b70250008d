#include "physics.hpp"

#include "operands.hpp"

namespace supertuxkart {
namespace {

struct Transform {
  std::array<Vector, 3> rows;
  Vector origin;
};

constexpr std::array axes{"x", "y", "z"};

Transform transform_of(const Game& game, Object body) { return game.field<Transform>(body, "body.transform"); }

// The grid and an animation put the kart where they want on every tick, so a change would be lost.
Object free_body_of(const Game& game, Object kart) {
  if (game.phase() < Phase::go)
    throw modproof::Failure("the game holds the karts in place until the start: wait for the event race.start");
  if (game.field(kart, "kart.animation") != nullptr)
    throw modproof::Failure("the kart is being rescued, thrown or shot from a cannon: wait until that is over");
  return game.field(kart, "kart.body");
}

float coordinate_in(const Value& value) {
  constexpr int farthest = 10'000;
  return number_within<float>(value, -farthest, farthest, "metres");
}

Vector vector_in(const Value& value) {
  const bool is_list = value.kind() == MODPROOF_LIST;
  Vector vector{};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const Value& coordinate = is_list ? value[axis] : value[axes.at(axis)];
    if (value.size() != axes.size() || coordinate.is_null())
      throw modproof::invalid("expected three numbers, as a list or as an object with x, y and z");
    vector.at(axis) = coordinate_in(coordinate);
  }
  return vector;
}

}  // namespace

Vector position_of_kart(const Game& game, Object kart) { return game.field<Vector>(kart, "kart.xyz"); }

Vector position_of_body(const Game& game, Object body) { return transform_of(game, body).origin; }

void move_body(const Game& game, Object body, const Vector& position) {
  Transform transform = transform_of(game, body);
  transform.origin = position;
  game.call("body.set_transform", body, &transform);
}

// The game's own World::moveKartTo would also drop the kart to the ground.
void move_kart(const Game& game, Object kart, const Vector& position) {
  Object body = free_body_of(game, kart);
  move_body(game, body, position);
  const Transform transform = transform_of(game, body);
  game.call("kart.set_transform", kart, &transform);
  game.call("kart.set_xyz", kart, &position);
  game.call("vehicle.place_wheels", game.call<Object>("kart.vehicle", kart));
  game.call("checks.note_move", game.field(game.track_named(game.track()), "track.checks"), kart);
}

void set_speed(const Game& game, Object kart, float speed) {
  const Transform transform = transform_of(game, free_body_of(game, kart));
  Vector velocity{};
  for (std::size_t axis = 0; axis < axes.size(); ++axis) velocity.at(axis) = transform.rows.at(axis)[2] * speed;
  game.call("kart.set_velocity", kart, &velocity);
  game.call("kart.set_speed", kart, speed);
}

// Each kart of a race has a cache of its characteristics to itself, from which the game takes the body's mass anew
// on every tick.
void set_mass(const Game& game, Object kart, float mass) {
  Object cache = game.field(game.field(kart, "kart.properties"), "kart_properties.cache");
  *game.field<std::vector<float*>>(cache, "cache.values").at(game.row("cache.index_of_mass")) = mass;
  game.call("kart.update_weight", kart);
}

void add_position(Mod& mod, const std::string& name, const std::function<Vector(const Value&)>& get,
                  const std::function<void(const Value&, const Vector&)>& set) {
  mod.add_value(
      name, "",
      [get](const Value& indices) {
        const Vector at = get(indices);
        return Value::object("x", at[0], "y", at[1], "z", at[2]);
      },
      [set](const Value& indices, const Value& value) { set(indices, vector_in(value)); });
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    mod.add_value(
        name + "." + axes.at(axis), "", [get, axis](const Value& indices) { return get(indices).at(axis); },
        [get, set, axis](const Value& indices, const Value& value) {
          Vector at = get(indices);
          at.at(axis) = coordinate_in(value);
          set(indices, at);
        });
  }
}

}  // namespace supertuxkart
