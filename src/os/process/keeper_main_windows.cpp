// modproof-keeper starts a game in a job object. When its input closes, for whatever reason, it ends the game and
// all that the game started, removes the sandbox, and runs the command, with the locks that it has inherited.
//
//   modproof-keeper SCRATCH [COMMAND...]
//
// It prints lines: "running", "started <pid>", "exit <code>" and "error <message>". It reads KeeperOrders.

#include <algorithm>
#include <array>

#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "os/process/leftovers.hpp"
#include "os/process/log_care.hpp"
#include "os/process/process_windows.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

void tell_runner(const std::string& line) { write_to(GetStdHandle(STD_OUTPUT_HANDLE), line + "\n"); }

// The runner's side of the keeper's input.
class Orders {
 public:
  // Nothing if there is none now.
  std::optional<KeeperOrder> next() {
    DWORD waiting = 0;
    KeeperOrder order{};
    if (is_detached_) return std::nullopt;
    is_gone_ = PeekNamedPipe(GetStdHandle(STD_INPUT_HANDLE), nullptr, 0, nullptr, &waiting, nullptr) == 0;
    if (waiting == 0 || ReadFile(GetStdHandle(STD_INPUT_HANDLE), &order, 1, &waiting, nullptr) == 0)
      return std::nullopt;
    is_detached_ = order == KeeperOrder::detach;
    return order;
  }

  bool is_over() const { return is_gone_ || interrupted(); }

  // The runner still reads from the sandbox after the game has ended. Returns whether it wants the game again.
  bool await_another_start() {
    for (; !is_over() && !is_detached_; Sleep(1)) {
      const std::optional<KeeperOrder> order = next();
      if (order == KeeperOrder::end) tell_runner("ended");
      if (order == KeeperOrder::start_again) return true;
    }
    return false;
  }

 private:
  bool is_detached_ = false;
  bool is_gone_ = false;
};

// Returns the line for the runner, once the game is over.
std::string watch(GameJob& job, const LogCare& care, Orders& orders) {
  constexpr DWORD turn_ms = 10;
  DWORD announced = job.process_id();
  tell_runner(announced != 0 ? fmt::format("started {}", announced) : "running");
  while (true) {
    const std::optional<KeeperOrder> order = orders.next();
    if (order == KeeperOrder::end || orders.is_over()) return "ended";
    if (order == KeeperOrder::ask_to_quit) close_windows_of(job.process_id());
    const std::optional<DWORD> code = job.wait(turn_ms);
    if (std::exchange(announced, job.process_id()) != job.process_id())
      tell_runner(fmt::format("started {}", announced));
    if (care.is_over_limit()) return fmt::format("exit {}", killed_code);
    if (code) return fmt::format("exit {}", *code);
  }
}

// Wine starts its desktop for the first that asks. In a game's job, it would end under the games of other starts.
// It would also keep these handles open.
void wake_desktop() {
  constexpr std::array streams{STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
  std::array<HANDLE, 3> own{};
  std::ranges::transform(streams, own.begin(), GetStdHandle);
  for (const DWORD stream : streams) SetStdHandle(stream, nullptr);
  GetDesktopWindow();
  for (std::size_t i = 0; i < own.size(); ++i) SetStdHandle(streams.at(i), own.at(i));
}

void keep(const fs::path& scratch) {
  const FolderLock in_use(scratch, FolderLock::Kind::shared);
  wake_desktop();
  Orders orders;
  do {
    std::string last_line;
    try {
      GameJob job(scratch);
      last_line = watch(job, LogCare::noted_in(scratch), orders);
    } catch (const std::exception& error) {
      last_line = std::string("error ") + error.what();
    }
    if (!orders.is_over()) tell_runner(last_line);
  } while (orders.await_another_start());
  clear_leftovers_of(scratch);
  PrivateFolder::dispose_of(scratch);
}

}  // namespace
}  // namespace modproof::os

int main(int count, char** raw_words) {
  using namespace modproof::os;
  try {
    const std::vector<std::string> words = arguments(count, raw_words);
    if (words.empty()) throw modproof::Error("modproof-keeper is started by modproof, not by hand");
    catch_interrupts();
    // Before the game's variables become ours.
    const std::string data = data_folder().string();
    keep(words[0]);
    set_variable("MODPROOF_DATA_DIR", data.c_str());
    if (words.size() == 1) return 0;
    HANDLE log = GetStdHandle(STD_ERROR_HANDLE);
    const Handle nothing = open_file("NUL", GENERIC_READ, OPEN_EXISTING);
    spawn({words.begin() + 1, words.end()}, modproof::fs::current_path(), {nothing.get(), log, log})
        .process.is_signalled(INFINITE);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
