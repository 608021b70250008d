#include <sys/wait.h>

#include <cstring>
#include <fstream>
#include <iterator>
#include <sstream>

#include "os/process_linux.hpp"

namespace modproof::os {

Exit decode_wait_status(int status) {
  if (!WIFSIGNALED(status)) return {WEXITSTATUS(status), ""};
  const char* name = sigabbrev_np(WTERMSIG(status));
  return {128 + WTERMSIG(status),
          name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", WTERMSIG(status))};
}

std::vector<std::string> process_status(pid_t process) {
  std::ifstream file(fmt::format("/proc/{}/stat", process));
  std::string line;
  if (!std::getline(file, line, '\0')) return {};
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  return {std::istream_iterator<std::string>(fields), std::istream_iterator<std::string>()};
}

}  // namespace modproof::os
