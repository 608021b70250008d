// What the runner, the keeper, the relay and the proxy share about Windows processes.
#pragma once

#include <span>

#include "os/handle_windows.hpp"
#include "os/windows_games/windows_start.hpp"

namespace modproof::os {

HANDLE handle_of(const FolderLock& lock);

struct Child {
  Handle process;
  Handle thread;
  DWORD id = 0;
};

struct Inheritance {
  HANDLE input;
  HANDLE output;
  HANDLE errors;
  std::vector<HANDLE> others;
  HANDLE job = nullptr;  // it is born in that, so it ends with us even if we are killed meanwhile
};

// The child has no console, so Ctrl-C does not reach it, and none of our handles but these.
Child spawn(const std::vector<std::string>& command, const fs::path& folder, const Inheritance& handles,
            DWORD flags = 0);

ProcessId identify(int process);
ULONGLONG birth_of(HANDLE process);
bool runs_program(const Handle& process, const fs::path& program);

// All that run this program, and that we can see.
std::vector<DWORD> processes_of(const fs::path& program);

// The process must not have run yet. It loads the library on its first thread, after its own libraries are set up
// and before its first instruction. False if it cannot, as a 32-bit one.
bool inject(HANDLE process, HANDLE thread, const std::string& library);

// Says so in the log, and leaves word for the keeper.
void report_second_copy(const WindowsStart& start, const fs::path& scratch);

// Each is NAME=VALUE.
void set_variables(const std::vector<std::string>& assignments);

// As the button in the corner of each does.
void close_windows_of(DWORD process);

// The number at the end of the file; 0 while there is none.
DWORD process_named_in(const fs::path& file);

// A game with all that it starts, in a job object. They end with this object, and with this process.
class GameJob {
 public:
  explicit GameJob(const fs::path& scratch);
  GameJob(const GameJob&) = delete;
  GameJob& operator=(const GameJob&) = delete;
  ~GameJob();

  const WindowsStart& start() const { return start_; }
  // 0 until a launcher has started it.
  DWORD process_id() const { return game_.id; }
  bool is_empty() const;
  // The exit code, if it has ended by then.
  std::optional<DWORD> wait(DWORD timeout_ms);

 private:
  void look_for_arrival();
  bool end_other_copies();
  std::optional<DWORD> wait_for_game(DWORD timeout_ms);

  fs::path scratch_;
  WindowsStart start_;
  Handle job_;
  ULONGLONG begun_ms_ = GetTickCount64();
  Child launcher_;
  Child game_;
};

}  // namespace modproof::os
