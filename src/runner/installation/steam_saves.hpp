// Saves that Steam keeps in step with its cloud. Writing them behind its back corrupts them, so no journal can
// help.
#pragma once

#include "pack/pack.hpp"

namespace modproof {

// Of every account. None unless the pack says that it has such saves.
std::vector<fs::path> steam_saves(const Pack& pack);
// Why a start could harm them, with the remedy; nothing if it cannot.
std::optional<std::string> risk_to_steam_saves(const Pack& pack);
// For any game of Steam's, before it starts.
std::optional<std::string> note_on_steam_saves(const Pack& pack);

}  // namespace modproof
