// Only a Windows game can have one.

#include "host/hooks/foreign_host.hpp"

namespace modproof::host::hooks {

void make_room_for_foreign_host() {}

void until_request_is_queued(const std::function<void()>& send) { send(); }

}  // namespace modproof::host::hooks
