#include "host/hooks/randomness.hpp"

namespace modproof::host::hooks {

void steady_addresses_and_paths(const os::PathAliases& /*names*/) {}

// Windows places every heap anew.
bool are_addresses_steady() { return false; }

}  // namespace modproof::host::hooks
