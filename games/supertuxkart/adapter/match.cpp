#include "match.hpp"

#include "kart_values.hpp"
#include "physics.hpp"

namespace supertuxkart {

Match::Match(Game& game) : game_(game), sees_goals_(game.mod().has_row("goals")) {
  Mod& mod = game.mod();
  mod.add_value("car[].score", "", [this](const Value& indices) {
    require(Mode::free_for_all, "only a battle of the mode free_for_all has scores");
    return game_.field<std::vector<int>>(game_.world(), "battle.scores").at(index_of_kart(game_, indices[0]));
  });
  mod.add_value("car[].lives", "", [this](const Value& indices) {
    require(Mode::battle, "only a battle of the mode three_strikes has lives");
    return game_.field<std::vector<int>>(game_.world(), "battle.lives").at(index_of_kart(game_, indices[0]));
  });
  mod.add_value("car[].team", "", [this](const Value& indices) {
    require(Mode::soccer, "only soccer has teams");
    const auto index = static_cast<unsigned>(index_of_kart(game_, indices[0]));
    return teams.at(game_.call<std::uint8_t>("world.team_of", game_.world(), index));
  });
  for (std::size_t team = 0; team < teams.size(); ++team) {
    mod.add_value(std::string("goals.") + teams.at(team), "", [this, team](const Value&) {
      require(Mode::soccer, "only soccer has goals");
      return goals_of(team);
    });
  }
  add_position(
      mod, "ball.position", [this](const Value&) { return position_of_body(game_, ball()); },
      [this](const Value&, const Vector& position) { move_body(game_, ball(), position); });
}

void Match::require(Mode mode, const char* otherwise) const {
  game_.running_world();
  if (game_.mode() != mode) throw modproof::absent(otherwise);
}

// The game keeps a record of each goal, and no count.
std::size_t Match::goals_of(std::size_t team) const {
  const char* records = team == 0 ? "soccer.red_goals" : "soccer.blue_goals";
  return game_.field<std::vector<std::byte>>(game_.world(), records).size() / game_.row("soccer.goal_size");
}

Object Match::ball() const {
  require(Mode::soccer, "only soccer has a ball");
  return game_.field(game_.world(), "soccer.ball");
}

void Match::watch() {
  if (!sees_goals_) return;
  const bool is_soccer = game_.world() != nullptr && game_.mode() == Mode::soccer;
  for (std::size_t team = 0; team < teams.size(); ++team) {
    const std::size_t goals = is_soccer ? goals_of(team) : 0;
    if (goals > std::exchange(goals_.at(team), goals)) game_.mod().emit("goal", teams.at(team));
  }
}

}  // namespace supertuxkart
