#include <algorithm>

#include "os/files/files.hpp"
#include "os/process/process_windows.hpp"
#include "os/system.hpp"

namespace modproof::os {

// By the rules with which a C library splits its command line.
std::string quoted_for_shell(const fs::path& path) {
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char character : path.string()) {
    if (character == '"') quoted.append(backslashes + 1, '\\');
    backslashes = character == '\\' ? backslashes + 1 : 0;
    quoted += character;
  }
  return quoted.append(backslashes, '\\') + '"';
}

Child spawn(const std::vector<std::string>& command, const fs::path& folder, const Inheritance& handles,
            DWORD flags) {
  std::wstring line;
  for (const std::string& word : command) {
    const bool is_plain = !word.empty() && word.find_first_of(" \t\"") == std::string::npos;
    line += (line.empty() ? L"" : L" ") + wide(is_plain ? word : quoted_for_shell(word));
  }

  std::vector<HANDLE> inherited = handles.others;
  inherited.insert(inherited.end(), {handles.input, handles.output});
  if (handles.errors != handles.output) inherited.push_back(handles.errors);
  for (HANDLE handle : inherited) SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 2, 0, &size);
  std::vector<char> attributes(size);
  STARTUPINFOEXW startup{{.cb = sizeof startup,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = handles.input,
                          .hStdOutput = handles.output,
                          .hStdError = handles.errors},
                         reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
  InitializeProcThreadAttributeList(startup.lpAttributeList, 2, 0, &size);
  UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited.data(),
                            inherited.size() * sizeof(HANDLE), nullptr, nullptr);
  HANDLE job = handles.job;
  if (job != nullptr)
    UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_JOB_LIST, static_cast<void*>(&job),
                              sizeof job, nullptr, nullptr);

  PROCESS_INFORMATION child{};
  if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE,
                     flags | DETACHED_PROCESS | EXTENDED_STARTUPINFO_PRESENT, nullptr, folder.c_str(),
                     &startup.StartupInfo, &child) == 0) {
    throw system_error("cannot start " + command[0]);
  }
  return {Handle(child.hProcess), Handle(child.hThread), child.dwProcessId};
}

// kernel32 is at the same address in every 64-bit process.
bool inject(HANDLE process, HANDLE thread, const std::string& library) {
  BOOL is_32_bit = FALSE;
  if (IsWow64Process(process, &is_32_bit) == 0 || is_32_bit != 0) return false;
  const std::wstring path = wide(library);
  const std::size_t size = (path.size() + 1) * sizeof(wchar_t);
  void* name = VirtualAllocEx(process, nullptr, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
  auto* load = function_in<void WINAPI(ULONG_PTR)>(GetModuleHandleW(L"kernel32.dll"), "LoadLibraryW");
  return name != nullptr && WriteProcessMemory(process, name, path.c_str(), size, nullptr) != 0 &&
         QueueUserAPC(load, thread, reinterpret_cast<ULONG_PTR>(name)) != 0;
}

void report_second_copy(const WindowsStart& start, const fs::path& scratch) {
  write_to(open_for_appending(start.log).get(),
           fmt::format("{}a second copy was started outside the test, as Steam or a launcher does, and was ended\n",
                       escape_line));
  write_file(scratch / notes_folder / second_copy_file, "");
}

void set_variables(const std::vector<std::string>& assignments) {
  for (const std::string& assignment : assignments) {
    const std::size_t sign = assignment.find('=');
    set_variable(assignment.substr(0, sign).c_str(), assignment.c_str() + sign + 1);
  }
}

DWORD process_named_in(const fs::path& file) {
  try {
    const std::string text = read_file(file);
    return std::strtoul(text.c_str() + (text.find_last_not_of("0123456789") + 1), nullptr, 10);
  } catch (const Error&) {
    return 0;
  }
}

}  // namespace modproof::os
