#pragma once

#include <memory>
#include <vector>

#include "protocol/environment.hpp"
#include "runner/addon/addon.hpp"
#include "runner/fixture/fixture.hpp"

namespace modproof {

// All that makes one start of the game differ from another.
struct StartSpec {
  Environment environment;
  std::vector<const Addon*> addons;
  Json settings = Json::object();  // as a test gives them
  std::shared_ptr<const Fixture> fixture;
  bool graphics = false;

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
