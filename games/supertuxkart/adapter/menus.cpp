#include "menus.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "player.hpp"

namespace supertuxkart {
namespace {

// A dialog keeps no file name, so its class names it: "21SelectChallengeDialog" is select_challenge.
std::string name_of_dialog(std::string_view type) {
  type.remove_prefix(type.find_first_not_of("0123456789"));
  if (type.ends_with("Dialog")) type.remove_suffix(6);
  std::string name;
  for (const char letter : type) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isupper(byte) != 0 && !name.empty()) name += '_';
    name += static_cast<char>(std::tolower(byte));
  }
  return name;
}

const char* type_name(Object object) {
  const auto* const table = *static_cast<const std::type_info* const**>(object);
  return table[-1]->name();
}

Names ids_of(const std::vector<std::pair<std::string, Object>>& tiles) {
  Names ids;
  for (const auto& tile : tiles) ids.push_back(tile.first);
  return ids;
}

}  // namespace

Menus::Menus(Game& game) : game_(game), sees_screens_(game.mod().has_row("screens")) {}

Object Menus::front() const {
  if (Object dialog = game_.call<Object>("dialog.current")) return dialog;
  return game_.state() == State::game ? nullptr : game_.global("screen");
}

const char* Menus::raw_name() const {
  if (Object dialog = game_.call<Object>("dialog.current")) return type_name(dialog);
  if (game_.state() != State::game && game_.global("screen") != nullptr) {
    return game_.field<std::string>(game_.global("screen"), "screen.file").c_str();
  }
  if (game_.world() == nullptr) return "";
  if (game_.mode() == Mode::overworld) return "overworld";
  if (game_.mode() == Mode::cutscene) return "cutscene";
  // Without graphics the game opens no screen for the results. A test need not know that.
  return game_.phase() == Phase::results ? "race_result" : "race";
}

void Menus::watch() {
  if (!sees_screens_) return;
  const char* raw = raw_name();
  if (last_raw_name_ == raw) return;
  last_raw_name_ = raw;
  const bool is_dialog = game_.call<Object>("dialog.current") != nullptr;
  const std::string name = is_dialog ? name_of_dialog(raw) : std::filesystem::path(raw).stem().string();
  if (name.empty()) return;
  game_.mod().command("adapter.screen", name, game_.mod().has_row("tiles") ? ids_of(tiles()) : Names());
}

void Menus::collect_tiles(const std::vector<Object>& widgets, Tiles& found) const {
  constexpr int id_property = 100;
  constexpr int first_pressable = 2;  // a button, an icon, a check box
  constexpr int last_pressable = 4;
  for (Object widget : widgets) {
    if (!game_.call<bool>("widget.is_active", widget)) continue;
    const auto& properties = game_.field<std::map<int, std::string>>(widget, "widget.properties");
    const auto id = properties.find(id_property);
    const int type = game_.field<int>(widget, "widget.type");
    if (type >= first_pressable && type <= last_pressable && id != properties.end() && !id->second.empty() &&
        std::ranges::find(found, id->second, &Tiles::value_type::first) == found.end()) {
      found.emplace_back(id->second, widget);
    }
    collect_tiles(game_.field<std::vector<Object>>(widget, "widget.children"), found);
  }
}

Menus::Tiles Menus::tiles() const {
  Tiles found;
  if (Object container = front())
    collect_tiles(game_.field<std::vector<Object>>(container, "screen.widgets"), found);
  // The addons' shop needs the network. Without graphics the game leaves its button on, and crashes on a press.
  if (last_raw_name_ == "main_menu.stkgui")
    std::erase_if(found, [](const auto& tile) { return tile.first == "addons"; });
  return found;
}

bool Menus::has_tile(const std::string& id) const { return std::ranges::count(ids_of(tiles()), id) > 0; }

void Menus::activate_tile(const std::string& id) {
  // Without graphics, the game opens no results, and crashes at the start of a battle.
  const bool starts_battle = id == "start" && last_raw_name_ == "track_info.stkgui" && game_.mode() == Mode::battle;
  if (game_.global<bool>("no_graphics") && (starts_battle || last_raw_name_ == "race_result")) {
    throw modproof::invalid("this tile needs graphics: give the test \"graphics\": true");
  }
  constexpr int first_player = 0;
  constexpr int by_keyboard = 1;
  const Tiles all = tiles();
  const auto tile = std::ranges::find(all, id, &Tiles::value_type::first);
  if (tile == all.end()) {
    refuse(game_, "tile", id, ids_of(all), "on the screen " + game_.mod().read<std::string>("ui.screen") + ": ");
  }
  game_.call<int>("events.activate", game_.call<Object>("events"), tile->second, first_player, by_keyboard);
}

void Menus::close_overlays() {
  if (game_.call<Object>("dialog.current") != nullptr) game_.call("dialog.dismiss");
  while (game_.state() == State::menu_over_game) game_.call("state.pop_menu", game_.state_manager());
}

void Menus::go_home() {
  close_overlays();
  if (game_.world() != nullptr) {
    game_.finish_loading();
    game_.call("race.exit", game_.race(), true);
  }
  if (game_.profile() == nullptr) {
    game_.call("players.ensure_current", game_.global("players"));
  }
  Object main_menu = game_.call<Object>("route.main_menu");
  if (game_.state() != State::menu || game_.global("screen") != main_menu) {
    game_.call("state.reset_to_screen", game_.state_manager(), main_menu);
  }
}

void Menus::open_route(const std::string& name) {
  Names routes;
  const Value rows = game_.mod().command("adapter.rows", "route.");
  for (const Value& row : rows.items()) routes.push_back(row.as<std::string>());
  if (std::ranges::find(routes, name) == routes.end()) refuse(game_, "route", name, routes);
  if (name == "main_menu" || game_.world() != nullptr) go_home();
  close_overlays();
  // These come after the choice of a kart. Without one, the race that they lead to would crash.
  if (name == "race_setup" || name == "tracks_and_gp") {
    seat_player(game_, "tux");
    game_.field<Mode>(game_.race(), "race.minor_mode") = Mode::race;
  }
  Object screen = reinterpret_cast<Object (*)()>(game_.mod().row("route." + name))();
  if (screen != game_.global("screen")) game_.call("screen.push", screen);
}

}  // namespace supertuxkart
