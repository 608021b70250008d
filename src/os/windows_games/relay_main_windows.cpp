// modproof-relay starts a game under Wine, and carries its pipe over standard input and output: a Linux program
// cannot open the pipe, and Wine has no Unix sockets.
//
//   modproof-relay SCRATCH
//
// It reads "<client> <request>", "<client>" when that one has left, and "close" for the game's windows. It prints
// "open" once the pipe is there,
// "<client> <reply>", and last "exit <code>".

#include <array>
#include <atomic>
#include <thread>

#include "os/files/files.hpp"
#include "os/network/endpoint.hpp"
#include "os/network/line_splitter.hpp"
#include "os/process/process_windows.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

void print(const std::string& line) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  write_to(GetStdHandle(STD_OUTPUT_HANDLE), line + "\n");
}

// A client's own connection to the game.
class Connection {
 public:
  Connection(const std::string& endpoint, const std::string& client)
      : pipe_(endpoint), reader_([this, client](const std::stop_token& stop) { pass_replies(client, stop); }) {}

  void send(std::string request) { pipe_.send(std::move(request)); }

 private:
  void pass_replies(const std::string& client, const std::stop_token& stop) {
    constexpr int turn_ms = 10;
    try {
      while (!stop.stop_requested()) {
        if (const auto reply = pipe_.receive(turn_ms)) print(fmt::format("{} {}", client, *reply));
      }
    } catch (const Disconnected&) {  // NOLINT(bugprone-empty-catch): the game's end is about to be told
    }
  }

  LineClient pipe_;
  std::jthread reader_;
};

std::atomic<DWORD> game_process = 0;

void pass_requests(const fs::path& announcement) {
  std::map<std::string, Connection> connections;
  const auto pass = [&](const std::string& line) {
    const std::size_t space = line.find(' ');
    const std::string client = line.substr(0, space);
    if (line == "close") return close_windows_of(game_process);
    try {
      if (space == std::string::npos) return static_cast<void>(connections.erase(client));
      if (!connections.contains(client)) connections.try_emplace(client, read_file(announcement), client);
      connections.at(client).send(line.substr(space + 1));
    } catch (const Disconnected&) {  // NOLINT(bugprone-empty-catch): likewise
    }
  };
  LineSplitter splitter;
  std::array<char, 65536> buffer{};
  for (DWORD got = 0;
       ReadFile(GetStdHandle(STD_INPUT_HANDLE), buffer.data(), buffer.size(), &got, nullptr) != 0 && got > 0;) {
    splitter.feed({buffer.data(), got}, SIZE_MAX, pass);
  }
  // The other side was killed. The job, and so the game, ends with this process.
  TerminateProcess(GetCurrentProcess(), killed_code);
}

DWORD relay(const fs::path& scratch) {
  constexpr DWORD turn_ms = 5;
  GameJob job(scratch);
  const fs::path announcement = job.start().announcement;
  std::thread(pass_requests, announcement).detach();
  std::optional<DWORD> code;
  while (!(code = job.wait(turn_ms)) &&
         (job.process_id() == 0 || process_named_in(announcement) != job.process_id())) {
    game_process = job.process_id();
    // Nothing else runs in this prefix that could still start it.
    if (job.process_id() == 0 && job.is_empty()) return job.wait(turn_ms).value_or(0);
  }
  if (code) return *code;
  game_process = job.process_id();
  print("open");
  while (!(code = job.wait(INFINITE))) continue;
  return *code;
}

}  // namespace
}  // namespace modproof::os

int main(int count, char** raw_words) {
  using namespace modproof::os;
  DWORD code = 2;
  try {
    const std::vector<std::string> words = arguments(count, raw_words);
    if (words.size() != 1) throw modproof::Error("modproof-relay is started by modproof, not by hand");
    code = relay(words[0]);
  } catch (const std::exception& error) {
    write_to(GetStdHandle(STD_ERROR_HANDLE), fmt::format("[modproof] cannot get ready: {}\n", error.what()));
  }
  print(fmt::format("exit {}", code));
  TerminateProcess(GetCurrentProcess(), 0);  // a thread is still reading
}
