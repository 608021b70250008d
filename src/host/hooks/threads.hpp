// The game's threads. Those that the pack names are workers: they have the virtual clock, and run one at a time,
// each until it waits, and only while the game's thread waits or is between two frames. So no step of theirs is
// lost or late, every run has the same order, commands meet none of them at work, and a copy of the game has them
// too. All others are free, and keep the real clock.
#pragma once

#include <cstdint>
#include <string>

#include "pack/timing.hpp"

namespace modproof::host::hooks {

constexpr std::int64_t never = INT64_MAX;

// Call both on the game's thread, before it starts any other.
void track_threads();
void make_threads_take_turns(const Turns& rules);

// Whether the threads that the calling thread starts from now on are a mod's. Returns what held before.
bool set_in_mod(bool in_mod);
// Whether they are a script's. Those are workers that are on time, and whose turn ends if they poll.
void set_in_script(bool in_script);

// Whether a free thread that a mod started, or one of theirs, is running.
bool has_thread_of_mod();
// The name of a free thread of the game's own code that paces itself by the real clock; empty if there is none.
std::string thread_on_real_time();
bool are_free_threads_at_work();

enum class Workers : bool { on_time, all };
// Call on the game's thread. Returns when none has anything to do at this time, and says whether any had.
bool give_turns(Workers which);
// When the first of them wants to go on, on the virtual clock.
std::int64_t next_deadline(Workers which);

// Call in a forked copy, which has lost its free threads.
void note_fork();

}  // namespace modproof::host::hooks
