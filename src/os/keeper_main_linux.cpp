// modproof-keeper starts a game inside the fence. When the runner's socket closes, for whatever reason, it ends
// the game and all that the game started, and removes the sandbox.
//
//   modproof-keeper SCRATCH FOLDER [write PATH | set NAME=VALUE | unset NAME | display XVFB]... run PROGRAM
//   [ARGUMENT...]
#include <fcntl.h>
#include <poll.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "os/descriptor_linux.hpp"
#include "os/files.hpp"
#include "os/process_linux.hpp"

namespace modproof::os {
namespace {

constexpr char retry_without_namespace = 'r';

void tell_runner(const std::string& line) {
  const std::string whole = line + '\n';
  send(keeper_channel, whole.data(), whole.size(), MSG_NOSIGNAL);
}

[[noreturn]] void become_game(char** words, bool try_namespace, int to_keeper, pid_t keeper) {
  try {
    const Namespace network = try_namespace ? enter_private_network() : Namespace::refused;
    if (network == Namespace::unusable) _exit(static_cast<int>(write(to_keeper, &retry_without_namespace, 1)));
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != keeper) _exit(1);
    if (chdir(*words) != 0) throw system_error(std::string("cannot enter ") + *words);

    std::vector<fs::path> writable;
    for (++words; std::string_view(*words) != "run"; words += 2) {
      const std::string_view verb = words[0];
      if (verb == "write") writable.emplace_back(words[1]);
      if (verb == "set") putenv(words[1]);
      if (verb == "unset") unsetenv(words[1]);
      if (verb == "display") setenv("DISPLAY", start_x_server(words[1]).c_str(), 1);
    }
    const Confinement held = raise_fence(writable, network == Namespace::entered);
    tell_runner(fmt::format("started {}\nfence {}\nnetwork {}", getpid(), held.fence, held.network));

    // Script engines order their tables by address. A container may refuse this, and the game then runs without.
    personality(ADDR_NO_RANDOMIZE);
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    execv(words[1], words + 1);
    throw system_error(std::string("cannot start ") + words[1]);
  } catch (const std::exception& error) {
    tell_runner(std::string("error ") + error.what());
  }
  _exit(127);
}

pid_t start_game(char** words, bool try_namespace) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return -1;
  const Descriptor from_game(ends[0]);
  const pid_t keeper = getpid();
  const pid_t game = fork();
  if (game == 0) become_game(words, try_namespace, ends[1], keeper);
  close(ends[1]);
  char word = 0;
  return read(from_game.get(), &word, 1) == 1 ? start_game(words, false) : game;
}

// Orphans become our children, so ending our children until none is left ends the whole tree. A child's id
// cannot be reused before we reap it, so no other process is ever hit.
void end_descendants() {
  const std::string self = std::to_string(getpid());
  while (waitpid(-1, nullptr, WNOHANG) >= 0) {
    for (const fs::path& entry : list_folder("/proc")) {
      const auto process = static_cast<pid_t>(std::strtol(entry.filename().c_str(), nullptr, 10));
      const std::vector<std::string> status = process > 0 ? process_status(process) : std::vector<std::string>();
      if (status.size() < 2 || status[1] != self) continue;
      kill(process, SIGKILL);
      waitpid(process, nullptr, 0);
    }
  }
}

// Returns when the tree is to end.
void watch(pid_t game, int signals) {
  bool detached = false;
  while (true) {
    std::array<pollfd, 2> watched{{{signals, POLLIN, 0}, {detached ? -1 : keeper_channel, POLLIN, 0}}};
    poll(watched.data(), watched.size(), -1);
    if (watched[1].revents != 0) {
      char word = 0;
      if (read(keeper_channel, &word, 1) != 1) break;
      detached = true;
    }
    signalfd_siginfo signal{};
    if (read(signals, &signal, sizeof signal) > 0 && signal.ssi_signo != SIGCHLD) break;
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended != game) continue;
      game = 0;
      end_descendants();
      tell_runner(fmt::format("exit {}", status));
    }
    if (detached && game == 0) break;
  }
  if (game > 0) {
    kill(game, SIGKILL);
    waitpid(game, nullptr, 0);
  }
}

}  // namespace
}  // namespace modproof::os

int main(int count, char** words) {
  using namespace modproof::os;
  if (count < 5 || fcntl(keeper_channel, F_SETFD, FD_CLOEXEC) != 0) {
    fmt::print(stderr, "modproof-keeper is started by modproof, not by hand\n");
    return 2;
  }
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sigset_t watched;
  sigemptyset(&watched);
  for (const int number : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) sigaddset(&watched, number);
  sigprocmask(SIG_BLOCK, &watched, nullptr);
  const Descriptor signals(signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK));

  const pid_t game = start_game(words + 2, true);
  tell_runner(game > 0 ? "running" : "error cannot start a process");
  watch(game, signals.get());
  end_descendants();
  std::error_code ignored;
  std::filesystem::remove_all(words[1], ignored);
}
