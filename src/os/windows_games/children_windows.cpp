// Every way to start a process ends in one call from kernelbase.dll, which makes it with its thread suspended.

#include "os/windows_games/children_windows.hpp"

#include "os/code/import_table_windows.hpp"
#include "os/process/process_windows.hpp"
// After windows.h.
#include <winternl.h>

namespace modproof::os {
namespace {

using Word = std::uintptr_t;
using CreateUserProcess = NTSTATUS NTAPI(HANDLE*, HANDLE*, Word, Word, Word, Word, ULONG, ULONG,
                                         RTL_USER_PROCESS_PARAMETERS*, Word, Word);

CreateUserProcess* systems_own = nullptr;
const WindowsStart* followed = nullptr;

bool asks_steam_for_game(const UNICODE_STRING& command) {
  std::wstring line(command.Buffer, command.Length / sizeof(wchar_t));
  CharLowerW(line.data());
  return line.find(L"steam://run") != std::wstring::npos || line.find(L" -applaunch ") != std::wstring::npos;
}

NTSTATUS NTAPI create_process(HANDLE* process, HANDLE* thread, Word a, Word b, Word c, Word d, ULONG flags,
                              ULONG thread_flags, RTL_USER_PROCESS_PARAMETERS* parameters, Word e, Word f) {
  constexpr ULONG breaks_away = 1;
  constexpr auto access_denied = static_cast<NTSTATUS>(0xc0000022);
  if (followed->arrival.empty() && asks_steam_for_game(parameters->CommandLine)) {
    write_to(open_for_appending(followed->log).get(),
             fmt::format("{}it has asked Steam to start it anew, outside the test: see that the pack's "
                         "program.steam_app is its id, and that Steam is running\n",
                         escape_line));
    return access_denied;
  }
  const NTSTATUS status =
      systems_own(process, thread, a, b, c, d, flags & ~breaks_away, thread_flags, parameters, e, f);
  if (status >= 0) inject(*process, *thread, followed->follower);
  return status;
}

}  // namespace

void follow_children(const WindowsStart& start) {
  followed = new WindowsStart(start);
  replace_imports(GetModuleHandleW(L"kernelbase.dll"), [](HMODULE, const char* name, void* function) {
    if (IS_INTRESOURCE(name) || std::string_view(name) != "NtCreateUserProcess") return function;
    systems_own = reinterpret_cast<CreateUserProcess*>(function);
    return reinterpret_cast<void*>(create_process);
  });
}

}  // namespace modproof::os
