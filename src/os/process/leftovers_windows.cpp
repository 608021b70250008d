#include "os/handle_windows.hpp"
#include "os/process/leftovers.hpp"

namespace modproof::os {

void clear_leftovers_of(const fs::path& scratch) {
  RegDeleteTreeW(HKEY_CURRENT_USER, wide(registry_key_of(scratch)).c_str());
}

}  // namespace modproof::os
