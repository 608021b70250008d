#include "os/files/files.hpp"
#include "os/process/process_windows.hpp"

namespace modproof::os {
namespace {

// The call runs on the game's own thread, after its libraries are set up and before its first instruction.
// kernel32 is at the same address in every process.
void inject(const Child& game, const std::wstring& library) {
  const std::size_t size = (library.size() + 1) * sizeof(wchar_t);
  void* name = VirtualAllocEx(game.process.get(), nullptr, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
  auto* load = function_in<void WINAPI(ULONG_PTR)>(GetModuleHandleW(L"kernel32.dll"), "LoadLibraryW");
  if (name == nullptr || WriteProcessMemory(game.process.get(), name, library.c_str(), size, nullptr) == 0 ||
      QueueUserAPC(load, game.thread.get(), reinterpret_cast<ULONG_PTR>(name)) == 0) {
    throw system_error("cannot load the host into the game");
  }
}

std::optional<DWORD> exit_code_of(const Child& child, DWORD timeout_ms) {
  DWORD code = 0;
  if (!child.process.is_signalled(timeout_ms)) return std::nullopt;
  GetExitCodeProcess(child.process.get(), &code);
  return code;
}

}  // namespace

GameJob::GameJob(const fs::path& scratch)
    : start_(WindowsStart::read(scratch)), job_(CreateJobObjectW(nullptr, wide(start_.job).c_str())) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  if (SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits) == 0)
    throw system_error("cannot make a job object");
  // The game inherits these. A missing library or a crash must not wait behind a dialog.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX);
  set_variables(start_.variables);
  set_variables(start_.launcher_variables);

  const bool has_launcher = !start_.arrival.empty();
  const Handle nothing = open_file("NUL", GENERIC_READ, OPEN_EXISTING);
  const Handle log = open_for_appending(start_.log);
  Child& child = has_launcher ? launcher_ : game_;
  child = spawn(start_.command, start_.folder, {nothing.get(), log.get(), log.get()}, CREATE_SUSPENDED);
  if (AssignProcessToJobObject(job_.get(), child.process.get()) == 0) {
    TerminateProcess(child.process.get(), killed_code);
    throw system_error("cannot put the game in a job object");
  }
  if (has_launcher) write_file(scratch / notes_folder / asker_file, std::to_string(child.id));
  if (!has_launcher && !start_.host.empty()) inject(child, wide(start_.host));
  ResumeThread(child.thread.get());
}

// Until they are gone, their files cannot be removed.
GameJob::~GameJob() {
  constexpr int patience_ms = 10'000;
  TerminateJobObject(job_.get(), killed_code);
  for (int waited = 0; waited < patience_ms && !is_empty(); ++waited) Sleep(1);
  game_.process.is_signalled(patience_ms);
}

bool GameJob::is_empty() const {
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION count{};
  QueryInformationJobObject(job_.get(), JobObjectBasicAccountingInformation, &count, sizeof count, nullptr);
  return count.ActiveProcesses == 0;
}

// Only the game's own program counts, and only if it began after we asked for it.
void GameJob::look_for_arrival() {
  const DWORD id = process_named_in(start_.arrival);
  // Another's host may also be in a first process that is about to have the game started anew.
  constexpr ULONGLONG relaunch_ms = 3000;
  if (id == launcher_.id && (GetTickCount64() < begun_ms_ + relaunch_ms || launcher_.process.is_signalled()))
    return;
  Handle process(id == 0
                     ? nullptr
                     : OpenProcess(SYNCHRONIZE | PROCESS_QUERY_INFORMATION | PROCESS_SET_QUOTA | PROCESS_TERMINATE,
                                   FALSE, id));
  if (!process || birth_of(process.get()) < birth_of(launcher_.process.get()) ||
      !runs_program(process, start_.program))
    return;
  AssignProcessToJobObject(job_.get(), process.get());
  game_ = {std::move(process), Handle(), id};
}

std::optional<DWORD> GameJob::wait(DWORD timeout_ms) {
  if (!game_.process) look_for_arrival();
  if (game_.process) return exit_code_of(game_, timeout_ms);
  Sleep(timeout_ms);
  // Once it has asked for the game, a launcher's part is done.
  const std::optional<DWORD> code = exit_code_of(launcher_, 0);
  return code == 0U ? std::nullopt : code;
}

}  // namespace modproof::os
