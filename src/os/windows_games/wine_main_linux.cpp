// modproof-wine stands for a Windows game among Linux processes. It runs the relay, serves the game's pipe as a
// socket, and ends as the game did. relay_main_windows.cpp has the lines that pass between the two.
//
//   modproof-wine RUNTIME ANNOUNCEMENT WINE RELAY SCRATCH

#include <fcntl.h>
#include <spawn.h>

#include <array>
#include <csignal>
#include <set>

#include "os/descriptor_linux.hpp"
#include "os/files/files.hpp"
#include "os/network/endpoint.hpp"
#include "os/process/process_linux.hpp"
#include "os/windows_games/windows_start.hpp"

namespace modproof::os {
namespace {

// Well over the host's limit, so that the host is the one to refuse a line.
constexpr std::size_t line_limit = std::size_t{2} << 20;

[[noreturn]] void end_as(const Exit& exit) {
  for (const int number : {SIGKILL, SIGABRT, SIGSEGV, SIGILL, SIGFPE}) {
    if (exit.signal == decode_wait_status(number).signal) std::raise(number);
  }
  // Linux keeps only the low byte.
  if (exit.code != (exit.code & 0xff))
    fmt::print(stderr, "[modproof] the game's exit code is {:#x}\n", static_cast<unsigned>(exit.code));
  _exit(exit.code != 0 && (exit.code & 0xff) == 0 ? 255 : exit.code);
}

class Bridge {
 public:
  Bridge(fs::path runtime, fs::path announcement, char** command)
      : runtime_(std::move(runtime)), announcement_(std::move(announcement)) {
    std::array<int, 2> requests{};
    std::array<int, 2> replies{};
    if (pipe2(requests.data(), O_CLOEXEC) != 0 || pipe2(replies.data(), O_CLOEXEC) != 0) throw system_error("pipe");
    const Descriptor relays_input(requests[0]);
    const Descriptor relays_output(replies[1]);
    to_relay_ = fdopen(requests[1], "w");
    from_relay_ = fdopen(replies[0], "r");

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, relays_input.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, relays_output.get(), STDOUT_FILENO);
    errno = posix_spawn(nullptr, command[0], &files, nullptr, command, environ);
    posix_spawn_file_actions_destroy(&files);
    if (errno != 0) throw system_error(std::string("cannot start ") + command[0]);
    std::signal(SIGPIPE, SIG_IGN);
    static const int relay = requests[1];
    std::signal(SIGTERM, [](int) { [[maybe_unused]] const ssize_t written = write(relay, "close\n", 6); });
  }

  [[noreturn]] void run() {
    char* buffer = nullptr;
    std::size_t room = 0;
    for (ssize_t got = 0; (got = getline(&buffer, &room, from_relay_)) > 0;) {
      const std::string_view line(buffer, static_cast<std::size_t>(got) - 1);
      const std::string rest(line.substr(line.find(' ') + 1));
      if (line.starts_with("exit ")) end_as(decode_exit_code(static_cast<std::uint32_t>(std::stoul(rest))));
      if (line == "open") open();
      if (const LineServer::ClientId client = std::strtoull(buffer, nullptr, 10); client != 0 && server_)
        server_->send(client, rest);
    }
    end_as(decode_exit_code(killed_code));
  }

 private:
  void open() {
    const std::string endpoint = endpoint_name(runtime_, getpid());
    server_.emplace(
        endpoint, line_limit,
        [this](const LineServer::Line& line) {
          clients_.insert(line.client);
          tell(fmt::format("{} {}\n", line.client, line.text.empty() ? std::string(line_limit, '?') : line.text));
        },
        [this] { report_departures(); });
    replace_file(announcement_, endpoint);
  }

  void report_departures() {
    std::erase_if(clients_, [&](LineServer::ClientId client) {
      const bool has_left = !server_->is_connected(client);
      if (has_left) tell(fmt::format("{}\n", client));
      return has_left;
    });
  }

  void tell(const std::string& line) {
    std::fwrite(line.data(), 1, line.size(), to_relay_);
    std::fflush(to_relay_);
  }

  fs::path runtime_;
  fs::path announcement_;
  std::FILE* to_relay_;
  std::FILE* from_relay_;
  std::set<LineServer::ClientId> clients_;  // the server's thread's
  std::optional<LineServer> server_;
};

}  // namespace
}  // namespace modproof::os

int main(int count, char** words) {
  try {
    if (count != 6) throw modproof::Error("modproof-wine is started by modproof, not by hand");
    modproof::os::Bridge(words[1], words[2], words + 3).run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "[modproof] cannot get ready: %s\n", error.what());
    return 2;
  }
}
