// What another's test host needs of ours, to work in the same game.
#pragma once

#include <functional>

namespace modproof::host::hooks {

// It hooks the system's own way to show a picture, which must then be called in every frame.
void make_room_for_foreign_host();

// Calls `send`, and returns once the thread that serves its pipe has handed the request to the game's thread, or
// else after a moment.
void until_request_is_queued(const std::function<void()>& send);

}  // namespace modproof::host::hooks
