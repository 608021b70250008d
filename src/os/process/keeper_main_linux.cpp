// modproof-keeper starts a game inside the fence. When the runner's socket closes, for whatever reason, it ends
// the game and all that the game started, removes the sandbox, and runs the command.
//
//   modproof-keeper keep|await SCRATCH [COMMAND...]
//   modproof-keeper follow SCRATCH PROGRAM [ARGUMENT...]
//
// With `await`, what it starts only asks a launcher for the game. The launcher runs the decoy, which is `follow`: a
// second keeper, to which the first is as the runner is to that. So each ends only its own children.
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <span>

#include "os/files/fields.hpp"
#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "os/files/territory.hpp"
#include "os/network/socket_address_linux.hpp"
#include "os/process/log_care.hpp"
#include "os/process/process_linux.hpp"

namespace modproof::os {
namespace {

// A child's id cannot be reused before we reap it, so no other process is ever hit.
std::vector<pid_t> children() {
  const std::string self = std::to_string(getpid());
  std::vector<pid_t> all = all_processes();
  std::erase_if(all, [&](pid_t process) {
    const std::vector<std::string> status = process_status(process);
    return status.size() < 2 || status[1] != self;
  });
  return all;
}

// Orphans become our children, so ending our children until none is left ends the whole tree.
void end_descendants() {
  while (waitpid(-1, nullptr, WNOHANG) >= 0) {
    for (const pid_t process : children()) {
      kill(process, SIGKILL);
      waitpid(process, nullptr, 0);
    }
  }
}

// What outlives a game that has quit may still hold its saves, as Wine's server does the registry.
void let_descendants_finish() {
  constexpr int patience_ms = 1000;
  for (const pid_t process : children()) kill(process, SIGTERM);
  for (int waited = 0; waited < patience_ms && waitpid(-1, nullptr, WNOHANG) >= 0; ++waited) poll(nullptr, 0, 1);
}

Descriptor take_over_signals() {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sigset_t watched;
  sigemptyset(&watched);
  for (const int number : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) sigaddset(&watched, number);
  sigprocmask(SIG_BLOCK, &watched, nullptr);
  return Descriptor(signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK));
}

class Keeper {
 public:
  // `door` is where a follower knocks, if one is awaited.
  Keeper(const std::vector<std::string>& words, Descriptor door, bool ends_with_game, LogCare care = {})
      : door_(std::move(door)),
        care_(std::move(care)),
        ends_with_game_(ends_with_game),
        child_(start_fenced(words)) {}

  // Returns when the whole tree is gone: true if the runner may want it started again.
  bool keep() {
    while (!(ends_with_game_ && has_game_ended_) && watch()) {
    }
    if (follower_) dismiss_follower();
    door_ = Descriptor();
    if (child_ > 0) {
      kill(child_, SIGKILL);
      waitpid(child_, nullptr, 0);
    }
    end_descendants();
    return is_resting_;
  }

 private:
  // Returns false when the tree is to end.
  bool watch() {
    std::array<pollfd, 4> watched{{{is_detached_ ? -1 : keeper_channel, POLLIN, 0},
                                   {door_.get(), POLLIN, 0},
                                   {follower_.get(), POLLIN, 0},
                                   {signals_.get(), POLLIN, 0}}};
    constexpr int log_interval_ms = 100;
    poll(watched.data(), watched.size(), care_.most_bytes > 0 ? log_interval_ms : -1);
    if (!has_game_ended_ && care_.is_over_limit()) {
      if (follower_) dismiss_follower();
      report_end(SIGKILL);
    }
    if (watched[0].revents != 0) {
      KeeperOrder order{};
      if (read(keeper_channel, &order, 1) != 1 || (is_resting_ = order == KeeperOrder::end)) return false;
      if (order == KeeperOrder::detach) is_detached_ = ends_with_game_ = true;
      if (order == KeeperOrder::ask_to_quit && child_ > 0) kill(child_, SIGTERM);
    }
    if (watched[1].revents != 0) open_door();
    if (watched[2].revents != 0) relay();
    signalfd_siginfo signal{};
    if (read(signals_.get(), &signal, sizeof signal) > 0 && signal.ssi_signo != SIGCHLD) return false;
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended != child_) continue;
      child_ = 0;
      // Once it has asked for the game, a launcher's part is done.
      if (!has_followed_ && (!door_ || status != 0)) report_end(status);
    }
    return true;
  }

  void report_end(int status) {
    has_game_ended_ = true;
    if (status == 0) let_descendants_finish();
    end_descendants();
    child_ = 0;
    tell_runner(fmt::format("exit {}", status));
  }

  // Only the first is let in.
  void open_door() {
    Descriptor caller(accept4(door_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (has_followed_ || has_game_ended_ || send(caller.get(), "g", 1, MSG_NOSIGNAL) != 1) return;
    has_followed_ = true;
    follower_ = std::move(caller);
  }

  void relay() {
    std::array<char, 4096> lines{};
    if (const ssize_t got = read(follower_.get(), lines.data(), lines.size()); got > 0) {
      send(keeper_channel, lines.data(), static_cast<std::size_t>(got), MSG_NOSIGNAL);
      return;
    }
    follower_ = Descriptor();
    report_end(SIGKILL);  // counts only if the follower did not live to tell
  }

  void dismiss_follower() {
    constexpr int patience_ms = 10'000;
    shutdown(follower_.get(), SHUT_WR);
    pollfd gone{follower_.get(), POLLRDHUP, 0};
    poll(&gone, 1, patience_ms);
  }

  Descriptor signals_ = take_over_signals();
  Descriptor door_;
  Descriptor follower_;
  LogCare care_;
  bool ends_with_game_;
  bool is_detached_ = false;
  bool is_resting_ = false;
  bool has_followed_ = false;
  bool has_game_ended_ = false;
  pid_t child_;
};

Descriptor new_socket() { return Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)); }

Descriptor open_door_in(const fs::path& scratch) {
  Territory(scratch / follower_socket).discard();
  Descriptor door = new_socket();
  const SocketAddress address(scratch / follower_socket);
  if (bind(door.get(), address.get(), SocketAddress::size) != 0 || listen(door.get(), 1) != 0) {
    throw system_error("cannot wait for the launcher");
  }
  return door;
}

bool is_to_start_again() {
  tell_runner("ended");
  KeeperOrder order{};
  return read(keeper_channel, &order, 1) == 1 && order == KeeperOrder::start_again;
}

void keep(bool awaits_launcher, const fs::path& scratch, std::span<char*> words) {
  std::vector<char*> afterwards(words.begin(), words.end());
  int end_of_locks = first_keeper_lock;
  while (fcntl(end_of_locks, F_SETFD, FD_CLOEXEC) == 0) ++end_of_locks;
  {
    const FolderLock in_use(scratch, FolderLock::Kind::shared);
    const auto keep_one = [&] {
      return Keeper(read_fields(scratch / keeper_words), awaits_launcher ? open_door_in(scratch) : Descriptor(),
                    false, LogCare::noted_in(scratch))
          .keep();
    };
    while (keep_one() && is_to_start_again()) {
    }
    PrivateFolder::dispose_of(scratch);
  }
  if (afterwards.empty()) return;
  for (int lock = first_keeper_lock; lock < end_of_locks; ++lock) fcntl(lock, F_SETFD, 0);
  afterwards.push_back(nullptr);
  execv(afterwards[0], afterwards.data());
}

// Returns false if no keeper is there.
bool connect_to_keeper(const fs::path& scratch) {
  const Descriptor channel = new_socket();
  if (const SocketAddress address(scratch / follower_socket);
      connect(channel.get(), address.get(), SocketAddress::size) != 0) {
    return false;
  }
  char word = 0;
  if (read(channel.get(), &word, 1) != 1) throw Error("modproof is testing this game: start it when that is done");
  return dup3(channel.get(), keeper_channel, O_CLOEXEC) >= 0;
}

void follow(const fs::path& scratch, std::span<char*> command) {
  // Whatever is opened next must not get the channel's number.
  if (fcntl(keeper_channel, F_GETFD) < 0) dup3(STDERR_FILENO, keeper_channel, O_CLOEXEC);
  if (!connect_to_keeper(scratch)) {
    execv(command[0], command.data());
    throw system_error(std::string("cannot start ") + command[0]);
  }
  std::vector<std::string> words = read_fields(scratch / follower_words);
  words.insert(words.end(), command.begin() + 1, command.end());
  const Descriptor log(open(words[0].c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  dup2(log.get(), STDOUT_FILENO);
  dup2(log.get(), STDERR_FILENO);
  Keeper({words.begin() + 1, words.end()}, Descriptor(), true).keep();
}

}  // namespace
}  // namespace modproof::os

int main(int count, char** words) {
  using namespace modproof::os;
  const std::span<char*> all(words, static_cast<std::size_t>(count));
  const std::string_view role = count >= 3 ? all[1] : "";
  try {
    if (role == "follow" && count >= 4) {
      follow(all[2], all.subspan(3));
    } else if ((role == "keep" || role == "await") && fcntl(keeper_channel, F_SETFD, FD_CLOEXEC) == 0) {
      keep(role == "await", all[2], all.subspan(3));
    } else {
      throw modproof::Error("modproof-keeper is started by modproof, not by hand");
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
