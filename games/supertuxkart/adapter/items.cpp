#include "items.hpp"

#include <algorithm>

namespace supertuxkart {
namespace {

constexpr int nothing = 0;

// In the order of the game's numbers.
Names item_names() {
  return {"none",   "bubblegum", "cake",        "bowling",   "zipper", "plunger",
          "switch", "swatter",   "rubber_ball", "parachute", "anvil"};
}

int type_of_item(const Game& game, Object kart) {
  return game.field<int>(game.call<Object>("kart.powerup", kart), "powerup.type");
}

// The game would add to an item of the same type.
void replace_item(const Game& game, Object kart, int type, int count) {
  game.call("kart.set_powerup", kart, nothing, 0);
  if (type != nothing && count > 0) game.call("kart.set_powerup", kart, type, count);
}

}  // namespace

std::string item_of(const Game& game, Object kart) {
  return item_names().at(static_cast<std::size_t>(type_of_item(game, kart)));
}

void give_item(const Game& game, Object kart, const std::string& name) {
  const Names names = item_names();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) refuse(game, "item", name, names);
  replace_item(game, kart, static_cast<int>(found - names.begin()), 1);
}

void set_item_count(const Game& game, Object kart, int count) {
  const int type = type_of_item(game, kart);
  if (type == nothing && count > 0) throw modproof::Failure("the kart holds no item: set its item first");
  replace_item(game, kart, type, count);
}

}  // namespace supertuxkart
