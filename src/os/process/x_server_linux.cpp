#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "os/descriptor_linux.hpp"
#include "os/process/process_linux.hpp"

namespace modproof::os {

std::string start_x_server(const char* program) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw system_error("cannot start an X server");
  const Descriptor from_server(ends[0]);
  if (fork() == 0) {
    // Its warnings about keymaps and fonts are none of the game's log.
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    unsetenv("LD_PRELOAD");
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // also if the keeper is killed
    // What is left is the abstract socket, which belongs to the game's own network.
    // Two servers with the same number would compile their keymaps into the same file.
    const std::string number = fmt::format(":{}", 100 + getpid() % 50'000);
    execlp(program, program, number.c_str(), "-displayfd", std::to_string(ends[1]).c_str(), "-nolisten", "tcp",
           "-nolisten", "unix", "-noreset", "-screen", "0", "1920x1080x24", nullptr);
    _exit(127);
  }
  close(ends[1]);
  std::string display = ":";
  for (char digit = 0; read(from_server.get(), &digit, 1) == 1; display += digit) {
    if (digit == '\n') return display;
  }
  throw Error("{} did not start, and this game needs it to draw without a display", program);
}

}  // namespace modproof::os
