#include "autopilot.hpp"

#include <algorithm>
#include <array>

#include "content.hpp"

namespace supertuxkart {
namespace {

using Table = void**;
using Action = bool(Object controller, int action, int value, bool dry_run);

// The AI gets a copy of its class's table of virtual functions, in which it claims to be a player: the game
// crashes in a race that it finds no player in. The game's wrapper for AI players online would do that too, but
// drives worse, as it turns the AI's wishes into button presses.
constexpr std::size_t words_before_functions = 2;
constexpr std::size_t deleting_destructor = 1;
std::array<void*, 48> table_as_player{};

Object players_own = nullptr;
Action* players_action = nullptr;

Table& table_of(Object object) { return *static_cast<Table*>(object); }

bool is_player(Object /*controller*/) { return true; }

// The pause button is the one that still works.
bool act(Object /*controller*/, int action, int value, bool dry_run) {
  constexpr int pause = 9;
  return action != pause || players_action(players_own, action, value, dry_run);
}

// The kart's controller, and one that it has set aside. With one set aside, it keeps its driver after the finish.
std::array<Object, 2>& controllers(const Game& game) {
  return game.field<std::array<Object, 2>>(game.player_kart(), "kart.controller");
}

void engage(const Game& game) {
  if (game.call<bool>("kart.finished", game.player_kart())) {
    throw modproof::Failure("ai_drives_player: the kart has finished");
  }
  if (!game.has_laps()) require_navmesh(game, game.track());
  auto& [driving, set_aside] = controllers(game);
  const std::size_t action_slot = game.row("controller.act") / sizeof(void*);
  players_own = driving;
  players_action = reinterpret_cast<Action*>(table_of(driving)[action_slot]);

  Object ai = game.call<Object>("world.make_ai", game.world(), game.player_kart());
  std::copy_n(table_of(ai) - words_before_functions, table_as_player.size(), table_as_player.begin());
  table_of(ai) = table_as_player.data() + words_before_functions;
  table_of(ai)[game.row("controller.is_player") / sizeof(void*)] = reinterpret_cast<void*>(is_player);
  table_of(ai)[action_slot] = reinterpret_cast<void*>(act);
  set_aside = std::exchange(driving, ai);
}

void disengage(const Game& game) {
  constexpr unsigned slowdown_of_the_ai = 1;
  auto& [driving, set_aside] = controllers(game);
  Object ai = std::exchange(driving, std::exchange(set_aside, nullptr));
  reinterpret_cast<void (*)(Object)>(table_of(ai)[deleting_destructor])(ai);
  game.call("controller.let_go", driving);
  game.call("kart.set_slowdown", game.player_kart(), slowdown_of_the_ai, 1.0F, 0);
}

}  // namespace

bool is_on_autopilot(const Game& game) {
  return players_own != nullptr && game.world() != nullptr && game.player_kart() != nullptr &&
         table_of(controllers(game)[0]) == table_as_player.data() + words_before_functions;
}

void set_autopilot(const Game& game, bool on) {
  if (!game.is_in_race() || game.player_kart() == nullptr)
    throw modproof::Failure("ai_drives_player: no race is running");
  if (on != is_on_autopilot(game)) (on ? engage : disengage)(game);
}

}  // namespace supertuxkart
