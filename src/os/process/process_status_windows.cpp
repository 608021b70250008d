#include "os/process/process_windows.hpp"
#include "os/system.hpp"
// After windows.h.
#include <tlhelp32.h>

namespace modproof::os {
namespace {

Handle look_at(int process) {
  return Handle(OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, static_cast<DWORD>(process)));
}

}  // namespace

ULONGLONG birth_of(HANDLE process) {
  FILETIME times[4]{};
  GetProcessTimes(process, &times[0], &times[1], &times[2], &times[3]);
  return ULARGE_INTEGER{{times[0].dwLowDateTime, times[0].dwHighDateTime}}.QuadPart;
}

bool runs_program(const Handle& process, const fs::path& program) {
  std::wstring file(32'768, L'\0');
  auto size = static_cast<DWORD>(file.size());
  std::error_code missing;
  return QueryFullProcessImageNameW(process.get(), 0, file.data(), &size) != 0 &&
         fs::equivalent(file.c_str(), program, missing);
}

ProcessId identify(int process) {
  const Handle found = look_at(process);
  return {process, found && !found.is_signalled() ? std::to_string(birth_of(found.get())) : ""};
}

ProcessId this_process() { return identify(process_id()); }

bool is_running(const ProcessId& id) { return !id.started.empty() && identify(id.process).started == id.started; }

void ask_to_end(const ProcessId& id) {
  if (is_running(id))
    SetEvent(Handle(OpenEventW(EVENT_MODIFY_STATE, FALSE, stop_event_name(id.process).c_str())).get());
}

void end_detached(const ProcessId& keeper) {
  ask_to_end(keeper);
  while (is_running(keeper)) Sleep(2);
}

std::vector<DWORD> processes_of(const fs::path& program) {
  std::vector<DWORD> found;
  const Handle all(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0));
  PROCESSENTRY32W entry{sizeof entry};
  for (BOOL has_one = Process32FirstW(all.get(), &entry); has_one != 0;
       has_one = Process32NextW(all.get(), &entry)) {
    if (_wcsicmp(entry.szExeFile, program.filename().c_str()) != 0) continue;
    const Handle process = look_at(static_cast<int>(entry.th32ProcessID));
    if (!process.is_signalled() && runs_program(process, program)) found.push_back(entry.th32ProcessID);
  }
  return found;
}

std::optional<int> find_process_of(const fs::path& program) {
  const std::vector<DWORD> found = processes_of(program);
  return found.empty() ? std::nullopt : std::optional(static_cast<int>(found.front()));
}

}  // namespace modproof::os
