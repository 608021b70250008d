#pragma once

#include <functional>

#include "os/handle_windows.hpp"

namespace modproof::os {

// Answers the function that a module is to call in the place of one that it imports. For an import by ordinal,
// `name` is a number below 65536; only then is `library` known.
using ImportChoice = std::function<void*(HMODULE library, const char* name, void* function)>;

void replace_imports(HMODULE module, const ImportChoice& choose);

}  // namespace modproof::os
