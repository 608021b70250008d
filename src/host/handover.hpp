// A test outlives its game by way of a file, which the runner reads and may pass on to the next.
#pragma once

#include "host/host.hpp"

namespace modproof::host {

// Call in each process that may run a test. It writes the file as it exits.
void hand_over_at_exit(Host& host);
// Call once the game is ready after a restart. What has happened on the way there becomes part of the test.
void take_over(Host& host);

}  // namespace modproof::host
