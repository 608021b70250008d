// Finds where an unknown game takes addons, and how it tells of a broken one.
#pragma once

#include "runner/probe/probe.hpp"

namespace modproof {

// Adds `addons` and `log` to the pack, and what it has found to the findings. `program` has the game's bytes.
// Throws if the game reads the sample from nowhere.
void probe_addons(Probe& probe, const fs::path& sample, const std::string& program, const fs::path& folder,
                  const std::function<void(const std::string&)>& on_trial);

}  // namespace modproof
