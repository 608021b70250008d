#pragma once

#include "pack/pack.hpp"

namespace modproof {

// The text of a file of schemas/.
std::string shipped_schema(const std::string& file);

// That of a suite for any game.
Json suite_schema();
// That of a suite, with this game's environments and steps, and its values, events and screens as examples.
Json suite_schema(const Pack& pack);

}  // namespace modproof
