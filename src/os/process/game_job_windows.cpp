#include "os/files/files.hpp"
#include "os/process/process_windows.hpp"

namespace modproof::os {
namespace {

std::optional<DWORD> exit_code_of(const Child& child, DWORD timeout_ms) {
  DWORD code = 0;
  if (!child.process.is_signalled(timeout_ms)) return std::nullopt;
  GetExitCodeProcess(child.process.get(), &code);
  return code;
}

}  // namespace

GameJob::GameJob(const fs::path& scratch)
    : scratch_(scratch),
      start_(WindowsStart::read(scratch)),
      job_(CreateJobObjectW(nullptr, wide(start_.job).c_str())) {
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
  child =
      spawn(start_.command, start_.folder, {nothing.get(), log.get(), log.get(), {}, job_.get()}, CREATE_SUSPENDED);
  if (AssignProcessToJobObject(job_.get(), child.process.get()) == 0) {
    TerminateProcess(child.process.get(), killed_code);
    throw system_error("cannot put the game in a job object");
  }
  if (has_launcher) write_file(scratch / notes_folder / asker_file, std::to_string(child.id));
  const auto load = [&](const std::string& library) {
    return library.empty() || inject(child.process.get(), child.thread.get(), library);
  };
  if ((!load(start_.follower) && !has_launcher) || (!has_launcher && !load(start_.host)))
    throw system_error("cannot load the host into the game");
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

// The lock on the game was taken when none was running, so any other copy has come since.
bool GameJob::end_other_copies() {
  for (const DWORD id : processes_of(start_.program)) {
    const Handle other(OpenProcess(SYNCHRONIZE | PROCESS_QUERY_INFORMATION | PROCESS_TERMINATE, FALSE, id));
    BOOL is_ours = TRUE;
    if (!other || IsProcessInJob(other.get(), job_.get(), &is_ours) == 0 || is_ours != 0 ||
        birth_of(other.get()) < birth_of((launcher_.process ? launcher_ : game_).process.get()))
      continue;
    TerminateProcess(other.get(), killed_code);
    other.is_signalled(INFINITE);
    report_second_copy(start_, scratch_);
  }
  return fs::exists(scratch_ / notes_folder / second_copy_file);
}

std::optional<DWORD> GameJob::wait(DWORD timeout_ms) {
  // A game that quits this soon may have asked to be started anew.
  constexpr ULONGLONG early_ms = 10'000;
  constexpr ULONGLONG relaunch_ms = 3000;
  constexpr DWORD turn_ms = 5;
  if (start_.ends_other_copies.empty()) return wait_for_game(timeout_ms);
  const std::optional<DWORD> code = wait_for_game(std::min(timeout_ms, 2 * turn_ms));
  const ULONGLONG now_ms = GetTickCount64();
  const bool lingers = code && decode_exit_code(*code).signal.empty() && now_ms < begun_ms_ + early_ms;
  for (; !end_other_copies(); Sleep(turn_ms)) {
    if (!lingers || GetTickCount64() >= now_ms + relaunch_ms) return code;
  }
  return code.value_or(0) != 0 ? code : killed_code;
}

std::optional<DWORD> GameJob::wait_for_game(DWORD timeout_ms) {
  if (!game_.process) look_for_arrival();
  if (game_.process) return exit_code_of(game_, timeout_ms);
  Sleep(timeout_ms);
  // Once it has asked for the game, a launcher's part is done.
  const std::optional<DWORD> code = exit_code_of(launcher_, 0);
  return code == 0U ? std::nullopt : code;
}

}  // namespace modproof::os
