#pragma once

#include "runner/sandbox/addon_copies.hpp"
#include "runner/sandbox/in_place.hpp"
#include "steps/internal.hpp"

namespace modproof {

// Gives the game copies of the addons' files, where the pack says that it looks.
struct Delivery {
  struct Parcel {
    Json content = Json::array();  // what the addon gave: {folder, name, replaces}
    fs::path source;               // where the game finds the author's folder
  };

  const Pack& pack;
  const Placeholders& placeholders;
  const os::Territory& sandbox;
  fs::path output;
  InPlace& in_place;
  AddonCopies& copies;
  std::vector<fs::path> places;  // at which the game finds the addons' files

  // One for each addon. Throws if one would hide another's file, unless it requires that other.
  std::vector<Parcel> deliver(const std::vector<const Addon*>& addons);
  // Takes back what `deliver` gave, as `given` records it, before `next` are delivered.
  void withdraw(const std::vector<const Addon*>& addons, const std::vector<internal::AddonConfig>& given,
                const std::vector<const Addon*>& next);
};

}  // namespace modproof
