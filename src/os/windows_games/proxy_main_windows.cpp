// The library that brings a game which a launcher starts into the keeper's job and the sandbox, and loads the host.
// It is put into the first process, and from there into each that is started. For a launcher that is running
// already, it also lies in the game's folder as version.dll: nearly every game loads that, and looks there first.
// With no keeper, it only passes the calls on.

#include "os/files/files.hpp"
#include "os/process/process_windows.hpp"
#include "os/system.hpp"
#include "os/windows_games/children_windows.hpp"

namespace modproof::os {
namespace {

using Word = std::uintptr_t;
using Forwarded = Word(Word, Word, Word, Word, Word, Word, Word, Word);

Forwarded* systems_own(const char* name) {
  wchar_t folder[MAX_PATH]{};
  GetSystemDirectoryW(folder, MAX_PATH);
  return function_in<Forwarded>(LoadLibraryW((fs::path(folder) / "version.dll").c_str()), name);
}

void print_to(const fs::path& log) {
  HANDLE file = open_for_appending(log).release();
  SetStdHandle(STD_OUTPUT_HANDLE, file);
  SetStdHandle(STD_ERROR_HANDLE, file);
  for (const wchar_t* name : c_libraries) {
    HMODULE library = GetModuleHandleW(name);
    auto* reopen = function_in<void*(const wchar_t*, const wchar_t*, void*)>(library, "_wfreopen");
    for (const unsigned number : {1U, 2U}) {
      if (reopen == nullptr || reopen(log.c_str(), L"a", stream_of(library, number)) != nullptr) continue;
      // Wine's library reopens no stream that never had a file.
      static_cast<FILE*>(stream_of(library, number))->_file =
          function_in<int(HANDLE, int)>(library, "_open_osfhandle")(file, 0);
    }
  }
}

void follow() {
  const fs::path scratch = read_file(module_path().parent_path() / proxy_note);
  const WindowsStart start = WindowsStart::read(scratch);
  const Handle job(OpenJobObjectW(JOB_OBJECT_ASSIGN_PROCESS | JOB_OBJECT_QUERY, FALSE, wide(start.job).c_str()));
  if (!job) return;
  BOOL is_ours = FALSE;
  IsProcessInJob(GetCurrentProcess(), job.get(), &is_ours);
  if (is_ours != 0 && module_path().filename() != proxy_name) follow_children(start);
  if (!fs::equivalent(program_path(), start.program)) return;
  if (process_named_in(scratch / notes_folder / asker_file) == GetCurrentProcessId()) return;

  // Only the first that a launcher starts is let in.
  const Handle arrival = start.arrival.empty() ? Handle() : open_file(start.arrival, GENERIC_WRITE, CREATE_NEW);
  if (!arrival) {
    if (is_ours != 0) return;
    report_second_copy(start, scratch);
    TerminateProcess(GetCurrentProcess(), killed_code);
  }
  if (is_ours == 0) follow_children(start);
  AssignProcessToJobObject(job.get(), GetCurrentProcess());
  write_to(arrival.get(), std::to_string(GetCurrentProcessId()));
  set_variables(start.variables);
  SetCurrentDirectoryW(wide(start.folder).c_str());
  print_to(start.log);
  LoadLibraryW(wide(start.host).c_str());
}

}  // namespace
}  // namespace modproof::os

// Each takes at most eight words. The names are given to the linker alone, as the system's header declares them.
#define MODPROOF_FORWARD(name)                                                                     \
  extern "C" Word forward_##name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h) { \
    return modproof::os::systems_own(#name)(a, b, c, d, e, f, g, h);                               \
  }                                                                                                \
  asm(".section .drectve\n.ascii \" -export:" #name "=forward_" #name "\"\n.text");

using modproof::os::Word;
// NOLINTBEGIN(readability-identifier-naming)
MODPROOF_FORWARD(GetFileVersionInfoA)
MODPROOF_FORWARD(GetFileVersionInfoW)
MODPROOF_FORWARD(GetFileVersionInfoExA)
MODPROOF_FORWARD(GetFileVersionInfoExW)
MODPROOF_FORWARD(GetFileVersionInfoSizeA)
MODPROOF_FORWARD(GetFileVersionInfoSizeW)
MODPROOF_FORWARD(GetFileVersionInfoSizeExA)
MODPROOF_FORWARD(GetFileVersionInfoSizeExW)
MODPROOF_FORWARD(VerFindFileA)
MODPROOF_FORWARD(VerFindFileW)
MODPROOF_FORWARD(VerInstallFileA)
MODPROOF_FORWARD(VerInstallFileW)
MODPROOF_FORWARD(VerLanguageNameA)
MODPROOF_FORWARD(VerLanguageNameW)
MODPROOF_FORWARD(VerQueryValueA)
MODPROOF_FORWARD(VerQueryValueW)

extern "C" BOOL WINAPI DllMain(HINSTANCE /*self*/, DWORD reason, void* /*reserved*/) {
  try {
    if (reason == DLL_PROCESS_ATTACH) modproof::os::follow();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The sandbox is gone, and the game is the player's.
  }
  return TRUE;
}
// NOLINTEND(readability-identifier-naming)
