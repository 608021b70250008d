// What a game asks of its process: its crash handler, its end, its debug output and its random numbers.

#include "host/hooks/exit.hpp"
#include "host/hooks/randomness.hpp"
#include "host/hooks/windows/imports_windows.hpp"

namespace modproof::host::hooks {
namespace {

// The game's own handler would put up a dialog, or send a report.
void* WINAPI keep_crash_handler(void* /*games_own*/) { return nullptr; }

// A game with a window has nowhere else to print to.
void WINAPI print_debug_text(const char* text) {
  const std::string_view line = text != nullptr ? text : "";
  os::write_to(GetStdHandle(STD_ERROR_HANDLE), std::string(line) + (line.ends_with('\n') ? "" : "\n"));
}

void WINAPI print_wide_debug_text(const wchar_t* text) {
  std::string bytes(
      static_cast<std::size_t>(WideCharToMultiByte(CP_UTF8, 0, text, -1, nullptr, 0, nullptr, nullptr)), '\0');
  WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr);
  print_debug_text(bytes.c_str());
}

// What Microsoft's std::random_device draws from.
int draw_number(unsigned* number) {
  if (!is_randomness_seeded()) return real<draw_number>(number);
  *number = static_cast<unsigned>(draw_by_seed());
  return 0;
}

void (*exit_watcher)() = nullptr;

// Some engines end themselves so, and then no library is told.
BOOL WINAPI terminate_process(HANDLE process, UINT code) {
  if (exit_watcher != nullptr && GetProcessId(process) == GetCurrentProcessId()) exit_watcher();
  return TerminateProcess(process, code);
}

}  // namespace

void watch_exit(void (*watcher)()) {
  exit_watcher = watcher;
  std::atexit(watcher);
}

Hooks process_hooks() {
  return {hook<keep_crash_handler>("SetUnhandledExceptionFilter"), hook<print_debug_text>("OutputDebugStringA"),
          hook<print_wide_debug_text>("OutputDebugStringW"), hook<draw_number>("rand_s"),
          hook<terminate_process>("TerminateProcess")};
}

}  // namespace modproof::host::hooks
