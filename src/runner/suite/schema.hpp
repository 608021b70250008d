#pragma once

#include "pack/pack.hpp"

namespace modproof {

// "suite" or "pack", as it ships.
Json shipped_schema(const std::string& name);
// That of a suite, with this game's environments and steps, and its values, events and screens as examples.
Json suite_schema(const Pack& pack);

}  // namespace modproof
