// libglvnd, which passes OpenGL's calls on to a driver, forgets every context once it sees that the process has
// another id. A snapshot's copy draws on with the original's, so that library is always told the first id.

#include <unistd.h>

#include <atomic>
#include <string_view>

#include "host/hooks/interpose_linux.hpp"

extern "C" pid_t __getpid() noexcept;  // NOLINT(readability-identifier-naming)

namespace modproof::host::hooks {
namespace {

bool is_in_dispatcher(const void* code) {
  Dl_info info{};
  const std::string_view file = dladdr(code, &info) != 0 ? info.dli_fname : "";
  return file.find("/libEGL.so") != std::string_view::npos || file.find("/libGLX.so") != std::string_view::npos;
}

}  // namespace

MODPROOF_HOOK pid_t getpid() noexcept {
  static constinit std::atomic<pid_t> first = 0;
  const pid_t own = __getpid();
  if (first == 0) first = own;
  return own != first && is_in_dispatcher(__builtin_return_address(0)) ? first.load() : own;
}

}  // namespace modproof::host::hooks
