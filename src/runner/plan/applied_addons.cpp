#include "runner/plan/applied_addons.hpp"

#include <ranges>

#include "os/files/files.hpp"
#include "runner/addon/catalog.hpp"

namespace modproof {
namespace {

struct AppliedAddon {
  std::string version;
  Json settings = Json::object();
};

// Those that are on, by id. The file is swofty's `SessionSettings`, of schema 1.
std::map<std::string, AppliedAddon> read_applied(const fs::path& file) {
  std::map<std::string, AppliedAddon> applied;
  try {
    const Json session = Json::parse(os::read_file(file));
    if (session.at("schema") != 1) throw Error("{} is of a later launcher than modproof knows", file.string());
    for (const Json& addon : session.at("addons")) {
      if (addon.at("enabled") != true) continue;
      AppliedAddon& own = applied[addon.at("id").get<std::string>()];
      addon.at("version").get_to(own.version);
      for (const Json& option : addon.value("options", Json::array())) {
        own.settings[option.at("id").get<std::string>()] =
            option.at("states").at(option.at("current").get<std::size_t>()).at("value");
      }
    }
  } catch (const Json::exception&) {
    throw Error("{} is not as the launcher writes it", file.string());
  }
  return applied;
}

void require_same_settings(const AppliedAddon& applied, const Json& wanted) {
  for (const auto& [name, value] : wanted.items()) {
    if (!applied.settings.contains(name)) throw Error("there it has no setting {}", name);
    if (!value.is_null() && applied.settings[name] != value)
      throw Error("its {} is {} there, and the test needs {}", name, to_text(applied.settings[name]),
                  to_text(value));
  }
}

// An author builds again far more often than they raise the version. Only a library stays as it is; all else is
// built into the game's own files, so its date must tell.
void require_same_files(const Addon& addon, const fs::path& placed, const fs::path& list) {
  for (const std::string& file : addon.built_from) {
    const fs::path own = addon.folder / file;
    if (!fs::is_regular_file(own)) throw Error("{} is not built", own.string());
    if (own.extension() != ".dll") {
      if (fs::last_write_time(own) > fs::last_write_time(list))
        throw Error("{} has changed since the addon was applied", file);
    } else if (!fs::is_regular_file(placed / file) || os::read_file(own) != os::read_file(placed / file)) {
      throw Error("the game has another build of {}, or none", file);
    }
  }
}

// Else a test of the stock game, or of one addon, would measure others too.
void require_no_others(const AddonLauncher& launcher, const fs::path& list, const Names& wanted) {
  for (const std::string& id : std::views::keys(read_applied(list))) {
    if (launcher.own.found_in(id) || std::ranges::count(wanted, id) > 0) continue;
    throw Unavailable(
        "unavailable: addons: needs a game without {}, which is on in {}: turn it off in the launcher, or name it "
        "in the test's addons",
        id, list.string());
  }
}

void require_in_game(const std::string& id, const AddonLauncher& launcher, const std::optional<Installation>& game,
                     const StartSpec& spec) {
  if (!game) throw Error("the game's folder is not known: pass --game-dir");
  const fs::path file = expand(launcher.applied, game->folders);
  if (!fs::exists(file)) throw Error("there is no {}", file.string());
  const auto all = read_applied(file);
  const auto found = all.find(id);
  if (found == all.end()) throw Error("it is not on in {}", file.string());
  const AppliedAddon& applied = found->second;
  require_same_settings(applied, spec.settings.value(id, Json::object()));
  for (const Addon* addon : spec.addons) {
    for (const Addon::Requirement& wanted : addon->requirements) {
      if (wanted.id == id && !version_satisfies(applied.version, wanted.version))
        throw Error("the game has its version {}, and {} needs {}", applied.version, addon->id, wanted.version);
    }
    if (addon->id != id || addon->comes_with_launcher) continue;
    if (addon->version != applied.version)
      throw Error("the game has its version {}, and {} has {}", applied.version, addon->folder.string(),
                  addon->version);
    require_same_settings(applied, spec.settings_of(*addon));
    require_same_files(*addon, fs::path(expand(launcher.files, game->folders)) / id, file);
  }
}

}  // namespace

void require_applied(const AddonLauncher& launcher, const std::optional<Installation>& game,
                     const StartSpec& spec) {
  const bool has_launcher = game && fs::exists(expand(launcher.applied, game->folders));
  Names ids;
  for (const Addon* addon : std::views::reverse(spec.addons)) {
    // Without the launcher, a test that names only these is one of the stock game.
    if (has_launcher || std::ranges::count(launcher.always, addon->id) == 0) ids.push_back(addon->id);
  }
  for (const auto& entry : spec.settings.items()) {
    if (launcher.own.found_in(entry.key())) ids.push_back(entry.key());
  }
  for (const std::string& id : ids) {
    try {
      require_in_game(id, launcher, game, spec);
    } catch (const Error& doubt) {
      throw Unavailable("unavailable: addons: needs {} in the game ({}): {}", id, doubt.what(),
                        launcher.how_to_apply);
    }
  }
  if (has_launcher) require_no_others(launcher, expand(launcher.applied, game->folders), ids);
}

}  // namespace modproof
