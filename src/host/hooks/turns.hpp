// For a game whose logic is spread over threads. These workers run only between frames, one at a time and each
// until it waits, on the virtual clock. So no step of theirs is lost or late, every run has the same order,
// commands meet none of them at work, and a copy of the game can take them along.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace modproof::host::hooks {

// Call before the game starts its threads. A worker is a thread with one of these in its name.
void make_threads_take_turns(const std::vector<std::string>& name_parts);

// Call on the game's thread. Returns when no worker has anything to do at this time.
void give_turns();

// The worker that has the turn, or 0.
std::uintptr_t worker_at_work();

// Call in a forked copy. Each worker goes on from where it was, on its next turn.
void revive_workers();

}  // namespace modproof::host::hooks
