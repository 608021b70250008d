#pragma once

#include <vector>

#include "runner/addon/addon.hpp"
#include "runner/sandbox/in_place.hpp"

namespace modproof {

// Links the addons' files to where the pack says that the game looks. Returns, for each addon, a list of what it
// gave: {folder, name, replaces}. Throws if one would hide another's file, unless it requires that other.
std::vector<Json> deliver_addons(const Pack& pack, const std::vector<const Addon*>& addons,
                                 const Placeholders& placeholders, InPlace& in_place);

}  // namespace modproof
