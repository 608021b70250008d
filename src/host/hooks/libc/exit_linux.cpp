#include <unistd.h>

#include <cstdlib>

#include "host/hooks/exit.hpp"
#include "host/hooks/interpose_linux.hpp"

namespace modproof::host::hooks {
namespace {

void (*exit_watcher)() = nullptr;

}  // namespace

void watch_exit(void (*watcher)()) {
  exit_watcher = watcher;
  std::atexit(watcher);
  std::at_quick_exit(watcher);
}

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
MODPROOF_HOOK void _exit(int code) {
  if (exit_watcher != nullptr) exit_watcher();
  original<void(int)>("_exit")(code);
  __builtin_unreachable();
}

MODPROOF_HOOK void _Exit(int code) noexcept { _exit(code); }
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

}  // namespace modproof::host::hooks
