#pragma once

#include "runner/installation/installation.hpp"
#include "runner/sandbox/start_spec.hpp"

namespace modproof {

// For a pack whose addons a launcher puts into the game. Throws Unavailable unless that says that the game has each
// of the test's, in its version and with its settings.
void require_applied(const AddonLauncher& launcher, const std::optional<Installation>& game, const StartSpec& spec);

}  // namespace modproof
