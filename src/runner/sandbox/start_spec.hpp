#pragma once

#include <memory>
#include <vector>

#include "pack/environment.hpp"
#include "runner/addon/addon.hpp"
#include "runner/fixture/fixture.hpp"
#include "runner/guard/game_lock.hpp"

namespace modproof {

// The game and the way in which it is run: the same for every start of a command.
struct GameSetup {
  const Pack& pack;
  const Installation& game;
  std::int64_t seed = 1;
  bool headed = false;
  bool realtime = false;
  const GameLock* lock = nullptr;  // for a pack that needs it
  Swaps swaps;
  Names passed_variables;
  Names covered_files;  // whose lines are counted
};

// All that makes one start of the game differ from another.
struct StartSpec {
  Environment environment;
  std::vector<const Addon*> addons;
  Json settings = Json::object();  // as a test gives them
  std::shared_ptr<const Fixture> fixture;
  bool graphics = false;
  const Addon* holder = nullptr;  // of the test's functions, where it is not among the addons
  std::string base;               // for an engine with several games: the name of the one that runs
  Names preloaded;                // as the host's
  bool pad = false;               // is plugged in from the start
  bool is_recorded = false;       // so nobody knows yet whether it needs that
  bool is_paused = false;         // for a launch

  // The addon's options, with the settings over their defaults.
  Json settings_of(const Addon& addon) const {
    Json all = addon.options;
    if (settings.contains(addon.id)) all.update(settings[addon.id]);
    return all;
  }

  AddonVersions addon_versions() const {
    AddonVersions versions;
    for (const Addon* addon : addons) versions[addon->id] = addon->version;
    return versions;
  }
};

}  // namespace modproof
