#pragma once

#include "pack/environment.hpp"
#include "runner/sandbox/in_place.hpp"
#include "runner/sandbox/start_spec.hpp"

namespace modproof {

// Makes the pack's edits, writes its templates, and switches on a host that is not ours. `players` leads to the
// player's own files, and `placeholders` to those that this start has.
void prepare_games_files(const Pack& pack, const Placeholders& players, const Placeholders& placeholders,
                         InPlace& in_place);

// All but those that the environment names. The libraries that they share stay, as a mod under test may need them.
void switch_players_mods_off(const Pack& pack, const StartSpec& spec, const Placeholders& placeholders,
                             InPlace& in_place);

}  // namespace modproof
