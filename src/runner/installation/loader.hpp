#pragma once

#include "runner/installation/installation.hpp"

namespace modproof {

// The user's own copy of it. Throws an error that says how to give one.
fs::path find_loader(const ModLoader& loader, const Installation& game);

}  // namespace modproof
