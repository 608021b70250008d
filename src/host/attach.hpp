#pragma once

namespace modproof::host {

// Sets the host up, if this process is the game. Call on the game's thread, before the game's own code runs.
void attach() noexcept;

}  // namespace modproof::host
