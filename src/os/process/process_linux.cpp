#include "os/process/process_linux.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <thread>

#include "os/descriptor_linux.hpp"
#include "os/files/files.hpp"
#include "os/process/leftovers.hpp"
#include "os/windows_games/wine_linux.hpp"

namespace modproof::os {
namespace {

using Words = std::vector<std::string>;

Words keeper_arguments(const Launch& launch, const fs::path& tools) {
  Words words{tools / keeper_name, launch.launcher ? "await" : "keep", launch.scratch};
  words.insert(words.end(), launch.afterwards.begin(), launch.afterwards.end());
  return words;
}

pid_t spawn_keeper(Words words, const Launch& launch, int channel) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, channel, keeper_channel);
  // By way of copies, as a lock's own number may be one that another is about to take.
  const int first_unused = first_keeper_lock + static_cast<int>(launch.locks.size());
  std::vector<Descriptor> locks;
  for (const FolderLock& lock : launch.locks) {
    const int number = first_keeper_lock + static_cast<int>(locks.size());
    locks.emplace_back(fcntl(descriptor_of(lock), F_DUPFD_CLOEXEC, first_unused));
    posix_spawn_file_actions_adddup2(&files, locks.back().get(), number);
  }
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, launch.output.c_str(), O_WRONLY | O_CREAT | O_APPEND,
                                   0666);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  // An older C library cannot close all from a number on. What we open ourselves closes anyway.
  for (const fs::path& entry : list_folder("/proc/self/fd")) {
    const int file = std::stoi(entry.filename());
    if (file >= first_unused && fcntl(file, F_GETFD) == 0) posix_spawn_file_actions_addclose(&files, file);
  }

  // A session of its own keeps Ctrl-C from reaching the game before we have written down what ran.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

  pid_t keeper = 0;
  errno = posix_spawn(&keeper, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (keeper == 0) throw system_error("cannot start " + words[0]);
  return keeper;
}

}  // namespace

struct ProcessTree::State {
  fs::path scratch;
  Descriptor channel;
  pid_t keeper = 0;
  pid_t game = 0;
  Confinement confinement;
  std::optional<Exit> exit;
  std::string received;
  bool running = false;

  void order(KeeperOrder word) const { send(channel.get(), &word, 1, MSG_NOSIGNAL); }

  ~State() {
    channel = Descriptor();
    int status = 0;
    while (keeper > 0 && waitpid(keeper, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status)) clear_leftovers_of(scratch);
  }

  void listen(int timeout_ms) {
    pollfd readable{channel.get(), POLLIN, 0};
    if (poll(&readable, 1, timeout_ms) <= 0) return;
    std::array<char, 4096> buffer{};
    const ssize_t got = read(channel.get(), buffer.data(), buffer.size());
    if (got <= 0) {
      exit = decode_wait_status(SIGKILL);  // the game does not outlive its keeper
      running = false;
      return;
    }
    received.append(buffer.data(), static_cast<std::size_t>(got));
    for (std::size_t end = 0; (end = received.find('\n')) != std::string::npos; received.erase(0, end + 1)) {
      hear(received.substr(0, end));
    }
  }

  void hear(const std::string& line) {
    const std::string detail = line.substr(line.find(' ') + 1);
    if (line.starts_with("started")) game = std::stoi(detail);
    if (line.starts_with("fence")) confinement.fence = detail;
    if (line.starts_with("network")) confinement.network = detail;
    if (line.starts_with("running")) running = true;
    if (line.starts_with("ended")) running = false;
    if (line.starts_with("exit") && !exit) exit = decode_wait_status(std::stoi(detail));
    if (line.starts_with("error")) throw Error(detail);
  }
};

ProcessTree::ProcessTree(const Launch& asked, const fs::path& tools) : state_(std::make_unique<State>()) {
  const Launch launch = asked.wine ? through_wine(asked, tools) : asked;
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw system_error("socketpair");
  state_->scratch = launch.scratch;
  state_->channel = Descriptor(ends[0]);
  {
    const Descriptor keepers_end(ends[1]);
    leave_words(launch);
    state_->keeper = spawn_keeper(keeper_arguments(launch, tools), launch, keepers_end.get());
  }
  while (!state_->running && !state_->exit) state_->listen(-1);
}

ProcessTree::~ProcessTree() = default;

ProcessId ProcessTree::keeper() const { return identify(state_->keeper); }

int ProcessTree::process_id() const { return state_->game; }

const Confinement& ProcessTree::confinement() const { return state_->confinement; }

std::optional<Exit> ProcessTree::wait_for_exit(int timeout_ms) {
  if (!state_->exit) state_->listen(timeout_ms);
  return state_->exit;
}

void ProcessTree::ask_to_quit() { state_->order(KeeperOrder::ask_to_quit); }

void ProcessTree::end_game() {
  state_->order(KeeperOrder::end);
  while (state_->running) state_->listen(-1);
}

void ProcessTree::start_again(const Launch& launch, const fs::path& tools) {
  leave_words(launch.wine ? through_wine(launch, tools) : launch);
  state_->exit.reset();
  state_->game = 0;
  state_->order(KeeperOrder::start_again);
  while (!state_->running && !state_->exit) state_->listen(-1);
}

void ProcessTree::detach() {
  state_->order(KeeperOrder::detach);
  state_->keeper = 0;
}

std::string quoted_for_shell(const fs::path& path) {
  std::string quoted = "'";
  for (const char character : path.string()) quoted += character == '\'' ? R"('\'')" : std::string(1, character);
  return quoted + "'";
}

void end_detached(const ProcessId& keeper) {
  ask_to_end(keeper);
  while (is_running(keeper)) std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

}  // namespace modproof::os
