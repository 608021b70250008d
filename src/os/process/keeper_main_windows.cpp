// modproof-keeper starts a game in a job object. When its input closes, for whatever reason, it ends the game and
// all that the game started, removes the sandbox, and runs the command, with the locks that it has inherited.
//
//   modproof-keeper SCRATCH [COMMAND...]
//
// It prints lines: "running", "started <pid>", "exit <code>" and "error <message>". Any byte of input detaches it.

#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "os/process/log_care.hpp"
#include "os/process/process_windows.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

void tell_runner(const std::string& line) { write_to(GetStdHandle(STD_OUTPUT_HANDLE), line + "\n"); }

void watch(GameJob& job, const LogCare& care) {
  constexpr DWORD turn_ms = 10;
  bool is_detached = false;
  DWORD announced = job.process_id();
  tell_runner(announced != 0 ? fmt::format("started {}", announced) : "running");
  while (!interrupted()) {
    DWORD waiting = 0;
    if (!is_detached && PeekNamedPipe(GetStdHandle(STD_INPUT_HANDLE), nullptr, 0, nullptr, &waiting, nullptr) == 0)
      return;
    is_detached = is_detached || waiting > 0;
    const std::optional<DWORD> code = job.wait(turn_ms);
    if (std::exchange(announced, job.process_id()) != job.process_id())
      tell_runner(fmt::format("started {}", announced));
    if (care.is_over_limit()) return tell_runner(fmt::format("exit {}", killed_code));
    if (code) return tell_runner(fmt::format("exit {}", *code));
  }
}

// The runner still reads from the sandbox after the game has ended. A byte is left in the pipe, to be seen here.
void await_runner() {
  char word = 0;
  DWORD got = 0;
  if (!interrupted()) ReadFile(GetStdHandle(STD_INPUT_HANDLE), &word, 1, &got, nullptr);
}

void keep(const fs::path& scratch) {
  const FolderLock in_use(scratch, FolderLock::Kind::shared);
  try {
    GameJob job(scratch);
    watch(job, LogCare::noted_in(scratch));
  } catch (const std::exception& error) {
    tell_runner(std::string("error ") + error.what());
  }
  await_runner();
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
