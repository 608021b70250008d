#include <poll.h>

#include <csignal>
#include <fstream>

#include "os/process/leftovers.hpp"
#include "os/process/process_linux.hpp"

namespace modproof::os {
namespace {

// Another user's variables cannot be read, and a process that has ended has none.
bool was_started_with(pid_t process, const std::string& assignment) {
  std::ifstream variables(fmt::format("/proc/{}/environ", process));
  for (std::string entry; std::getline(variables, entry, '\0');) {
    if (entry == assignment) return true;
  }
  return false;
}

}  // namespace

void clear_leftovers_of(const fs::path& scratch) {
  const std::string mark = fmt::format("{}={}", sandbox_variable, scratch.string());
  // One may start another meanwhile, or be stuck in the kernel.
  constexpr int most_rounds = 200;
  for (int round = 0; round < most_rounds; ++round, poll(nullptr, 0, 5)) {
    bool was_any = false;
    for (const pid_t process : all_processes()) {
      if (was_started_with(process, mark)) was_any |= kill(process, SIGKILL) == 0;
    }
    if (!was_any) return;
  }
}

}  // namespace modproof::os
