// Tells the game to use its addons, as the pack's `switch_on` says.
#pragma once

#include "os/files/territory.hpp"
#include "runner/addon/addon.hpp"
#include "runner/installation/installation.hpp"

namespace modproof {

// Puts their lines into the game's files in `sandbox`, or with `on` false takes them out again.
void switch_addons(const Pack& pack, const std::vector<const Addon*>& addons, const Placeholders& placeholders,
                   const os::Territory& sandbox, bool on);

Names arguments_for_addons(const Pack& pack, const std::vector<const Addon*>& addons,
                           const Placeholders& placeholders);

}  // namespace modproof
