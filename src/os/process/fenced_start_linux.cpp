#include <fcntl.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "os/descriptor_linux.hpp"
#include "os/files/files.hpp"
#include "os/network/datagrams.hpp"
#include "os/process/process_linux.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

constexpr char retry_without_namespace = 'r';

// The game's loopback is its own, so the listener must be in there with it. `order` is "<port> <file>".
void start_recorder(const std::string& order) {
  if (fork() != 0) return;
  for (const fs::path& entry : list_folder("/proc/self/fd")) {
    if (const int file = std::stoi(entry.filename()); file > STDERR_FILENO) close(file);
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    const PacketRecorder recorder(std::stoi(order), order.substr(order.find(' ') + 1));
    while (true) pause();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "[modproof] cannot get ready: %s\n", error.what());
  }
  _exit(1);
}

using Words = std::vector<std::string>;

struct Orders {
  std::string folder;
  std::vector<fs::path> writable;
  std::vector<fs::path> held;
  std::map<std::string, std::string> variables;
  std::vector<Cover> covers;
  std::string recording;
  std::string x_server;
  std::vector<char*> command;
};

Orders read_orders(const Words& words) {
  Orders orders{words.at(0)};
  std::size_t at = 1;
  for (; words.at(at) != "run"; at += 2) {
    const std::string& order = words[at];
    const std::string& operand = words.at(at + 1);
    const std::size_t sign = operand.find('=');
    if (order == "write") orders.writable.emplace_back(operand);
    if (order == "hold") orders.held.emplace_back(operand);
    if (order == "set") orders.variables[operand.substr(0, sign)] = operand.substr(sign + 1);
    if (order == "keep") orders.variables.emplace(operand, variable(operand.c_str()).value_or(""));
    if (order == "source") orders.covers.push_back({operand});
    if (order == "target") orders.covers.back().target = operand;
    if (order == "kept") orders.covers.back().kept.push_back(operand);
    if (order == "record") orders.recording = operand;
    if (order == "display") orders.x_server = operand;
  }
  while (++at < words.size()) orders.command.push_back(const_cast<char*>(words[at].c_str()));
  orders.command.push_back(nullptr);
  return orders;
}

[[noreturn]] void become_game(const Words& words, bool try_namespace, int to_keeper, pid_t keeper) {
  try {
    const Namespace network = try_namespace ? enter_private_network() : Namespace::refused;
    if (network == Namespace::unusable) _exit(static_cast<int>(write(to_keeper, &retry_without_namespace, 1)));
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != keeper) _exit(1);

    const Orders orders = read_orders(words);
    lay_covers(orders.covers);
    if (chdir(orders.folder.c_str()) != 0) throw system_error("cannot enter " + orders.folder);
    for (int number = first_steady_folder; const fs::path& folder : orders.held) {
      const Descriptor opened(open(folder.c_str(), O_PATH | O_CLOEXEC));
      if (dup2(opened.get(), number++) < 0 && opened) throw system_error("cannot hold " + folder.string());
    }
    clearenv();
    for (const auto& [name, value] : orders.variables) {
      if (!value.empty()) set_variable(name.c_str(), value.c_str());
    }
    if (!orders.recording.empty()) start_recorder(orders.recording);
    if (!orders.x_server.empty()) set_variable("DISPLAY", start_x_server(orders.x_server.c_str()).c_str());
    const Confinement held = raise_fence(orders.writable, network == Namespace::entered);
    tell_runner(fmt::format("started {}\nfence {}\nnetwork {}", getpid(), held.fence, held.network));

    // Script engines order their tables by address. A container may refuse this, and the game then runs without.
    personality(ADDR_NO_RANDOMIZE);
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    execvp(orders.command[0], orders.command.data());
    throw system_error(std::string("cannot start ") + orders.command[0]);
  } catch (const std::exception& error) {
    tell_runner(std::string("error ") + error.what());
  }
  _exit(127);
}

pid_t start(const Words& words, bool try_namespace) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return -1;
  const Descriptor from_game(ends[0]);
  const pid_t keeper = getpid();
  const pid_t game = fork();
  if (game == 0) become_game(words, try_namespace, ends[1], keeper);
  close(ends[1]);
  char word = 0;
  return read(from_game.get(), &word, 1) == 1 ? start(words, false) : game;
}

}  // namespace

void tell_runner(const std::string& line) {
  const std::string whole = line + '\n';
  send(keeper_channel, whole.data(), whole.size(), MSG_NOSIGNAL);
}

pid_t start_fenced(const Words& words) {
  const pid_t game = start(words, true);
  tell_runner(game > 0 ? "running" : "error cannot start a process");
  return game;
}

}  // namespace modproof::os
