// What the hooks of other files need to know of turns.
#pragma once

#include <pthread.h>

#include <cstdint>
#include <optional>

namespace modproof::host::hooks {

using ThreadRoutine = void* (*)(void*);

// Starts a thread that can become a worker, and returns the error number. Nothing if the game has no workers.
std::optional<int> create_for_turns(pthread_t* handle, const pthread_attr_t* attributes, ThreadRoutine routine,
                                    void* argument);

// From threads_linux.cpp. A copy that quits would wait for such a thread for ever.
bool was_lost_in_fork(pthread_t handle);

// These return false, and do nothing, on a thread that is no worker.
bool sleep_in_turn(std::int64_t nanoseconds);
bool wait_in_turn(pthread_mutex_t* held);

}  // namespace modproof::host::hooks
