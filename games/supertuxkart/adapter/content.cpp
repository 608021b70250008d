#include "content.hpp"

#include <algorithm>
#include <filesystem>

#include "textures.hpp"

namespace supertuxkart {
namespace {

using modproof::invalid;
namespace fs = std::filesystem;

bool contains(const Names& names, const std::string& name) { return std::ranges::find(names, name) != names.end(); }

Names kart_names(const Game& game) { return game.call<Names>("karts.names", game.global("karts")); }
Names track_names(const Game& game) { return game.call<Names>("tracks.names", game.global("tracks")); }

const std::vector<Object>& grands_prix(const Game& game) {
  return *static_cast<std::vector<Object>*>(game.global("grands_prix"));
}

const std::string& id_of(const Game& game, Object grand_prix) {
  return game.field<std::string>(grand_prix, "grand_prix.id");
}

Names grand_prix_names(const Game& game) {
  Names names;
  for (Object grand_prix : grands_prix(game)) names.push_back(id_of(game, grand_prix));
  return names;
}

std::string choose(const Game& game, const char* what, const std::string& name, const Names& known) {
  if (contains(known, "addon_" + name)) return "addon_" + name;
  if (!contains(known, name)) refuse(game, what, name, known);
  return name;
}

Names grands_prix_of_addons;

// Returns where the game finds it.
fs::path confirm_data_file(const Game& game, const fs::path& file, bool replaces) {
  const std::string shown = "data/" + file.string();
  fs::path found = game.call<std::string>("files.find", game.global("files"), std::cref(file.native()));
  if (!fs::is_symlink(found)) throw invalid("the game does not read " + shown + " from the addon");
  // The game opens the files at the top of data/ by their names, so a new one there is never read.
  if (!replaces && !file.has_parent_path()) throw invalid(shown + " replaces no file of the game: check its name");
  if (file.extension() == ".grandprix") grands_prix_of_addons.push_back(file.stem());
  const std::string folder = file.parent_path().filename().string();
  if ((file.extension() == ".grandprix" && !contains(grand_prix_names(game), file.stem())) ||
      (file.filename() == "kart.xml" && !contains(kart_names(game), folder)) ||
      (file.filename() == "track.xml" && !contains(track_names(game), folder))) {
    throw invalid("the game rejected " + shown + ": the log says why");
  }
  return found;
}

}  // namespace

std::string find_kart(const Game& game, const std::string& name) {
  return choose(game, "driver", name, kart_names(game));
}

std::string find_race_track(const Game& game, const std::string& name) {
  Names raceable;
  for (const std::string& id : track_names(game)) {
    Object track = game.track_named(id);
    if (!game.field<bool>(track, "track.is_internal") && !game.field<bool>(track, "track.is_arena") &&
        !game.field<bool>(track, "track.is_soccer")) {
      raceable.push_back(id);
    } else if (id == name || id == "addon_" + name) {
      throw invalid(
          "refused: " + name +
          " is an arena or a scene, and has no laps to race: an arena starts with the kind battle or soccer");
    }
  }
  return choose(game, "track", name, raceable);
}

std::string find_arena(const Game& game, const std::string& name) {
  Names arenas = track_names(game);
  std::erase_if(arenas, [&](const std::string& id) {
    Object track = game.track_named(id);
    return !game.field<bool>(track, "track.is_arena") && !game.field<bool>(track, "track.is_soccer");
  });
  return choose(game, "track", name, arenas);
}

std::string find_soccer_field(const Game& game, const std::string& name) {
  const auto is_field = [&](const std::string& id) {
    return game.field<bool>(game.track_named(id), "track.is_soccer");
  };
  Names fields = track_names(game);
  const std::string meant = contains(fields, "addon_" + name) ? "addon_" + name : name;
  if (contains(fields, meant) && !is_field(meant))
    throw invalid("refused: " + name + " is no soccer field: its track.xml lacks soccer=\"Y\"");
  std::erase_if(fields, std::not_fn(is_field));
  return choose(game, "track", name, fields);
}

void require_reverse(const Game& game, const std::string& track) {
  if (!game.field<bool>(game.track_named(track), "track.has_reverse"))
    throw invalid("refused: " + track + " cannot be driven in reverse: its track.xml lacks reverse=\"Y\"");
}

void require_navmesh(const Game& game, const std::string& arena) {
  if (!game.field<bool>(game.track_named(arena), "track.has_navmesh"))
    throw invalid("refused: the AI cannot drive in " + arena + ", which has no navmesh.xml");
}

void require_room(const Game& game, const std::string& arena, int karts) {
  if (karts == 1) return;
  require_navmesh(game, arena);
  const int most = game.field<int>(game.track_named(arena), "track.most_karts");
  if (karts > most) {
    throw invalid("refused: " + arena + " has no room for " + std::to_string(karts) +
                  " cars: its max-arena-players is " + std::to_string(most));
  }
}

// A box may be written <addon>/<name>.
Object find_grand_prix(const Game& game, const std::string& name) {
  const Names names = grand_prix_names(game);
  const std::string id = choose(game, "box", name.substr(name.rfind('/') + 1), names);
  if (id != name && !contains(grands_prix_of_addons, id))
    throw invalid("refused: none of the test's addons has the box " + id);
  return grands_prix(game)[static_cast<std::size_t>(std::ranges::find(names, id) - names.begin())];
}

Object default_grand_prix(const Game& game) {
  if (grands_prix(game).empty()) throw invalid("the game has no Grand Prix: name a track");
  return grands_prix(game).front();
}

Names tracks_of(const Game& game, Object grand_prix) {
  return game.call<Names>("grand_prix.tracks", grand_prix, false);
}

int round_of(const Game& game, Object grand_prix, const std::string& track) {
  const Names tracks = tracks_of(game, grand_prix);
  const auto found = std::ranges::find(tracks, track);
  if (found != tracks.end()) return static_cast<int>(found - tracks.begin());
  const bool is_locked = contains(game.call<Names>("grand_prix.tracks", grand_prix, true), track);
  std::string reason = "refused: the track " + track + (is_locked ? " is still locked in" : " is not in") +
                       " the box " + id_of(game, grand_prix) + ", which has";
  for (const std::string& other : tracks) reason += (&other == tracks.data() ? " " : ", ") + other;
  throw invalid(reason);
}

void confirm_loaded(const Game& game, const Value& content) {
  Pictures pictures;
  for (const Value& item : content.items()) {
    const auto folder = item["folder"].as<std::string>();
    const auto name = item["name"].as<std::string>();
    if (folder == "data" || folder == "library") {
      const fs::path file = folder == "data" ? name : "library/" + name;
      const bool replaces = item["replaces"].as<bool>();
      pictures.add(confirm_data_file(game, file, replaces), fs::path(folder) / name, replaces);
    } else if (contains(folder == "karts" ? kart_names(game) : track_names(game), "addon_" + name)) {
      const std::string path = fs::path(folder) / name;
      pictures.add_folder(game.call<std::string>("files.of_addons", game.global("files"), std::cref(path)), path);
    } else {
      throw invalid(std::string("the game rejected ").append(folder).append("/").append(name) +
                    ": the log says why");
    }
  }
  pictures.require_sound(game);
}

}  // namespace supertuxkart
