#include "host/hooks/mailbox.hpp"
#include "os/error.hpp"

namespace modproof::host::hooks {

// NOLINTBEGIN(performance-unnecessary-value-param): Linux keeps them
void open_mailbox(std::function<void(std::string_view)> /*serve*/) {
  throw Error("GDScript can be reached only in a game for Linux");
}

bool can_reply() { return false; }

std::string_view reply(std::string /*value*/) { return {}; }
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace modproof::host::hooks
