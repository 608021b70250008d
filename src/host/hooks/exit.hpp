#pragma once

namespace modproof::host::hooks {

// Has `watcher` called when the process ends of its own accord, in whichever way. It may be called more than once.
void watch_exit(void (*watcher)());

}  // namespace modproof::host::hooks
