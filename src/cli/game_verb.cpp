#include "cli/terminal.hpp"
#include "cli/verbs.hpp"

namespace modproof::cli {
namespace {

struct Options {
  bool json = false;
};

int list_games(const Options& options) {
  Json games = Json::array();
  for (const Pack& pack : all_packs()) {
    const std::optional<Installation> game = Installation::find(pack, "");
    games.push_back({{"id", pack.id},
                     {"name", pack.name},
                     {"installed", game.has_value()},
                     {"program", game ? Json(game->program.string()) : Json()},
                     {"version", game ? Json(game->bindings.version()) : Json()},
                     {"pack", pack.folder.string()},
                     {"environments", names_of(pack.environments)},
                     {"steps", names_of(pack.steps)},
                     {"values", names_of(pack.values)},
                     {"events", names_of(pack.events)}});
    if (options.json) continue;
    print(fmt::format("{}  {}  {}", pack.id, pack.name,
                      game ? game->describe() : fmt::format("not installed ({})", pack.how_to_get)));
  }
  if (options.json) print_json(games);
  return 0;
}

}  // namespace

void add_game(Flags program) {
  const Flags verb = program.group("game", "The games that modproof knows").verb("list", "Lists the game packs");
  verb.flag("--json", options_for(verb, list_games).json, "Prints JSON");
}

}  // namespace modproof::cli
