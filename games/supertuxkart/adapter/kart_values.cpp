#include "kart_values.hpp"

#include <algorithm>

#include "items.hpp"
#include "operands.hpp"
#include "physics.hpp"

namespace supertuxkart {

using modproof::absent;
using modproof::invalid;

std::size_t index_of_kart(const Game& game, const Value& which) {
  const Karts& karts = game.karts();
  if (which.is_text()) {
    if (which.as<std::string>() != "player") throw invalid("a car is named by a number from 0, or by player");
    const auto found = std::ranges::find(karts, game.player_kart(), &std::shared_ptr<void>::get);
    if (found == karts.end()) throw absent("the player has no kart now");
    return static_cast<std::size_t>(found - karts.begin());
  }
  if (which.as<double>() < 0 || which.as<std::size_t>() >= karts.size()) {
    throw absent("there are " + std::to_string(karts.size()) + " cars, numbered from 0");
  }
  return which.as<std::size_t>();
}

void add_kart_values(const Game& game) {
  const auto kart_at = [&game](const Value& indices) {
    return game.karts()[index_of_kart(game, indices[0])].get();
  };
  const auto add = [&](const std::string& name, const std::function<Value(Object)>& get,
                       const std::function<void(Object, const Value&)>& set = {}) {
    Mod::Setter setter;
    if (set) setter = [=](const Value& indices, const Value& value) { set(kart_at(indices), value); };
    game.mod().add_value("car[]." + name, "", [=](const Value& indices) { return get(kart_at(indices)); }, setter);
  };
  add("rank", [&game](Object kart) { return game.call<int>("kart.rank", kart); });
  add("finished", [&game](Object kart) { return game.call<bool>("kart.finished", kart); });
  add("driver", [&game](Object kart) { return game.call<const std::string&>("kart.name", kart); });
  add("skidding", [&game](Object kart) {
    const int state = game.field<int>(game.call<Object>("kart.skidding", kart), "skidding.state");
    return state == 1 || state == 2;  // to the left, to the right; the later states only fade out
  });
  add(
      "nitro", [&game](Object kart) { return game.call<float>("kart.nitro", kart); },
      [&game](Object kart, const Value& amount) { game.call("kart.set_nitro", kart, amount.as<float>()); });
  add(
      "speed", [&game](Object kart) { return game.call<float>("kart.speed", kart); },
      [&game](Object kart, const Value& speed) {
        set_speed(game, kart, number_within<float>(speed, -100, 100, "metres a second"));
      });
  add(
      "chassis.mass",
      [&game](Object kart) {
        return game.call<float>("kart_properties.mass", game.field(kart, "kart.properties"));
      },
      [&game](Object kart, const Value& mass) {
        set_mass(game, kart, number_within<float>(mass, 10, 10'000, "kilograms"));
      });
  add(
      "item", [&game](Object kart) { return item_of(game, kart); },
      [&game](Object kart, const Value& name) { give_item(game, kart, name.as<std::string>()); });
  add(
      "item_count", [&game](Object kart) { return game.call<int>("kart.powerups", kart); },
      [&game](Object kart, const Value& count) {
        set_item_count(game, kart, number_within<int>(count, 0, 255, "items"));
      });
  add_position(
      game.mod(), "car[].position",
      [&game, kart_at](const Value& indices) { return position_of_kart(game, kart_at(indices)); },
      [&game, kart_at](const Value& indices, const Vector& position) {
        move_kart(game, kart_at(indices), position);
      });
}

}  // namespace supertuxkart
