#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iterator>
#include <sstream>

#include "os/files/files.hpp"
#include "os/process/process_linux.hpp"

namespace modproof::os {
namespace {

// The C library has a function for it only from 2.32 on.
const char* abbreviation_of(int signal) {
  constexpr std::array names{"HUP",  "INT",    "QUIT", "ILL",   "TRAP", "ABRT", "BUS",  "FPE",
                             "KILL", "USR1",   "SEGV", "USR2",  "PIPE", "ALRM", "TERM", "STKFLT",
                             "CHLD", "CONT",   "STOP", "TSTP",  "TTIN", "TTOU", "URG",  "XCPU",
                             "XFSZ", "VTALRM", "PROF", "WINCH", "POLL", "PWR",  "SYS"};
  return signal >= 1 && signal <= std::ssize(names) ? names.at(static_cast<std::size_t>(signal - 1)) : nullptr;
}

}  // namespace

Exit decode_wait_status(int status) {
  if (!WIFSIGNALED(status)) return {WEXITSTATUS(status), ""};
  const char* name = abbreviation_of(WTERMSIG(status));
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

std::vector<pid_t> all_processes() {
  std::vector<pid_t> processes;
  for (const fs::path& entry : list_folder("/proc")) {
    const auto process = static_cast<pid_t>(std::strtol(entry.filename().c_str(), nullptr, 10));
    if (process > 0) processes.push_back(process);
  }
  return processes;
}

ProcessId identify(pid_t process) {
  constexpr std::size_t start_time_field = 19;
  const std::vector<std::string> status = process_status(process);
  return {process, status.size() > start_time_field && status[0] != "Z" ? status[start_time_field] : ""};
}

ProcessId this_process() { return identify(getpid()); }

bool is_running(const ProcessId& id) { return !id.started.empty() && identify(id.process).started == id.started; }

void ask_to_end(const ProcessId& id) {
  if (is_running(id)) kill(id.process, SIGTERM);
}

namespace {

// Wine names the process after the program, which it maps and does not execute.
bool runs_under_wine(pid_t process, const fs::path& program) {
  constexpr std::size_t longest_name = 15;
  try {
    return read_file(fmt::format("/proc/{}/comm", process)) ==
               program.filename().string().substr(0, longest_name) + "\n" &&
           read_file(fmt::format("/proc/{}/maps", process)).find(" " + program.string() + "\n") !=
               std::string::npos;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::optional<int> find_process_of(const fs::path& program) {
  for (const pid_t process : all_processes()) {
    if (program.extension() == ".exe" && runs_under_wine(process, program)) return process;
    std::error_code hidden;
    const std::string file = fs::read_symlink(fmt::format("/proc/{}/exe", process), hidden);
    if (file == program.string() || file == program.string() + " (deleted)") return process;
  }
  return std::nullopt;
}

}  // namespace modproof::os
