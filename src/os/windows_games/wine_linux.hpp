#pragma once

#include "os/process/process.hpp"

namespace modproof::os {

// Makes the game's own prefix, and returns the launch of the Linux program that runs the game in it.
Launch through_wine(const Launch& launch, const fs::path& tools);

}  // namespace modproof::os
