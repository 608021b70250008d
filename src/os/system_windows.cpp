#include <io.h>

#include <array>
#include <atomic>
#include <sstream>
#include <thread>

#include "os/files/files.hpp"
#include "os/handle_windows.hpp"
#include "os/system.hpp"
// After windows.h.
#include <sddl.h>
#include <shellapi.h>
#include <shlobj.h>

namespace modproof::os {
namespace {

HANDLE stop_event = nullptr;

fs::path shell_folder(int number) {
  wchar_t path[MAX_PATH]{};
  SHGetFolderPathW(nullptr, number | CSIDL_FLAG_DONT_VERIFY, nullptr, SHGFP_TYPE_CURRENT, path);
  return path;
}

void* describe_this_user() {
  HANDLE token = nullptr;
  OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token);
  const Handle owned(token);
  alignas(TOKEN_USER) char user[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE]{};
  DWORD size = 0;
  wchar_t* name = nullptr;
  void* descriptor = nullptr;
  const bool is_known = GetTokenInformation(token, TokenUser, user, sizeof user, &size) != 0 &&
                        ConvertSidToStringSidW(reinterpret_cast<TOKEN_USER*>(user)->User.Sid, &name) != 0;
  const std::wstring rule = is_known ? L"D:P(A;OICI;FA;;;" + std::wstring(name) + L")" : L"";
  LocalFree(name);
  if (!is_known || ConvertStringSecurityDescriptorToSecurityDescriptorW(rule.c_str(), SDDL_REVISION_1, &descriptor,
                                                                        nullptr) == 0) {
    throw system_error("cannot tell who the user is");
  }
  return descriptor;
}

}  // namespace

SECURITY_ATTRIBUTES* only_this_user() {
  static SECURITY_ATTRIBUTES attributes{sizeof attributes, describe_this_user(), FALSE};
  return &attributes;
}

fs::path file_of(HMODULE module) {
  std::wstring path(32'768, L'\0');
  path.resize(GetModuleFileNameW(module, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

HMODULE module_of(const void* address) {
  void* base = nullptr;
  return static_cast<HMODULE>(RtlPcToFileHeader(const_cast<void*>(address), &base));
}

void* stream_of(HMODULE c_library, unsigned number) {
  if (auto* by_number = function_in<void*(unsigned)>(c_library, "__acrt_iob_func")) return by_number(number);
  auto* all = function_in<std::FILE*()>(c_library, "__iob_func");
  return all != nullptr ? all() + number : nullptr;
}

std::vector<std::string> arguments(int count, char** /*words*/) {
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> all;
  for (int i = 1; i < count; ++i) all.push_back(narrow(words[i]));
  LocalFree(words);
  SetConsoleOutputCP(CP_UTF8);
  return all;
}

int process_id() { return static_cast<int>(GetCurrentProcessId()); }

fs::path program_path() { return file_of(nullptr); }

fs::path module_path() { return file_of(module_of(&stop_event)); }

std::optional<std::string> variable(const char* name) {
  std::wstring value(32'768, L'\0');
  value.resize(GetEnvironmentVariableW(wide(name).c_str(), value.data(), static_cast<DWORD>(value.size())));
  return value.empty() ? std::nullopt : std::optional(narrow(value));
}

// Each C library keeps a copy of the environment.
void set_variable(const char* name, const char* value) {
  for (const wchar_t* library : c_libraries) {
    if (auto* put = function_in<int(const wchar_t*)>(GetModuleHandleW(library), "_wputenv"))
      put(wide(fmt::format("{}={}", name, value)).c_str());
  }
  SetEnvironmentVariableW(wide(name).c_str(), *value != '\0' ? wide(value).c_str() : nullptr);
}

std::vector<std::string> variable_names() {
  std::vector<std::string> names;
  wchar_t* block = GetEnvironmentStringsW();
  for (const wchar_t* entry = block; *entry != L'\0'; entry += std::wcslen(entry) + 1) {
    // Those without a name hold each drive's working folder.
    if (*entry != L'=') names.push_back(narrow(std::wstring(entry, std::wcscspn(entry, L"="))));
  }
  FreeEnvironmentStringsW(block);
  return names;
}

std::vector<fs::path> program_folders() {
  std::vector<fs::path> folders;
  std::istringstream list(variable("PATH").value_or(""));
  for (std::string folder; std::getline(list, folder, ';');) folders.emplace_back(folder);
  return folders;
}

bool is_program(const fs::path& file) {
  std::error_code unreadable;
  return _wcsicmp(file.extension().c_str(), L".exe") == 0 && fs::is_regular_file(file, unreadable);
}

fs::path user_home_folder() { return shell_folder(CSIDL_PROFILE); }

fs::path user_data_folder() { return shell_folder(CSIDL_LOCAL_APPDATA); }

fs::path user_config_folder() { return shell_folder(CSIDL_APPDATA); }

fs::path user_documents_folder() { return shell_folder(CSIDL_PERSONAL); }

std::optional<std::string> steam_account() {
  DWORD account = 0;
  DWORD size = sizeof account;
  RegGetValueW(HKEY_CURRENT_USER, LR"(Software\Valve\Steam\ActiveProcess)", L"ActiveUser", RRF_RT_REG_DWORD,
               nullptr, &account, &size);
  return account == 0 ? std::nullopt : std::optional(std::to_string(account));
}

std::vector<fs::path> steam_folders() {
  wchar_t path[MAX_PATH]{};
  DWORD size = sizeof path;
  if (RegGetValueW(HKEY_CURRENT_USER, L"Software\\Valve\\Steam", L"SteamPath", RRF_RT_REG_SZ, nullptr, path,
                   &size) == ERROR_SUCCESS)
    return {path};
  return {shell_folder(CSIDL_PROGRAM_FILESX86) / "Steam"};
}

// Only an administrator may flush a whole volume. So `copy_attributes` flushes each file, and this the names.
void flush_to_disk(const fs::path& path) { FlushFileBuffers(open_file(path, GENERIC_WRITE, OPEN_EXISTING).get()); }

void copy_attributes(const fs::path& from, const fs::path& to) {
  WIN32_FILE_ATTRIBUTE_DATA facts{};
  if (GetFileAttributesExW(from.c_str(), GetFileExInfoStandard, &facts) == 0)
    throw system_error("cannot read " + from.string());
  flush_to_disk(to);
  SetFileTime(open_file(to, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING).get(), &facts.ftCreationTime, nullptr,
              &facts.ftLastWriteTime);
  SetFileAttributesW(to.c_str(), facts.dwFileAttributes);
}

// Files that a sync client keeps in the cloud are reparse points too, but of a kind that names no other file.
bool is_link(const fs::path& path) {
  WIN32_FIND_DATAW found{};
  HANDLE search = FindFirstFileW(path.c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return false;
  FindClose(search);
  return (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
         (found.dwReserved0 == 0 || IsReparseTagNameSurrogate(found.dwReserved0));
}

// What is made in a folder inherits its permissions.
void give_to_owner_of_folder(const fs::path& /*path*/) {}

unsigned usable_cores() { return std::max(std::thread::hardware_concurrency(), 1U); }

std::uint64_t available_memory_mb() {
  MEMORYSTATUSEX memory{sizeof memory};
  GlobalMemoryStatusEx(&memory);
  return memory.ullAvailPhys >> 20;
}

// Windows has no line buffering.
void unbuffer_output() {
  for (const wchar_t* name : c_libraries) {
    HMODULE library = GetModuleHandleW(name);
    if (auto* set = function_in<int(void*, char*, int, std::size_t)>(library, "setvbuf")) {
      for (const unsigned number : {1U, 2U}) set(stream_of(library, number), nullptr, _IONBF, 0);
    }
  }
}

bool has_display() { return true; }

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  HANDLE console = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
  if (GetConsoleMode(console, &mode) == 0) return false;
  if (stream != stdin) SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  return true;
}

std::size_t terminal_columns() {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  return GetConsoleScreenBufferInfo(GetStdHandle(STD_ERROR_HANDLE), &screen) != 0
             ? static_cast<std::size_t>(screen.dwSize.X)
             : 80;
}

bool prints_to(std::FILE* stream, const fs::path& file) {
  const auto identity = [](HANDLE handle) {
    BY_HANDLE_FILE_INFORMATION facts{};
    GetFileInformationByHandle(handle, &facts);
    return std::array{facts.dwVolumeSerialNumber, facts.nFileIndexHigh, facts.nFileIndexLow};
  };
  const Handle opened = open_file(file, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
  return opened && identity(opened.get()) == identity(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))));
}

void catch_interrupts() {
  stop_event = CreateEventW(only_this_user(), TRUE, FALSE, stop_event_name(process_id()).c_str());
  SetConsoleCtrlHandler([](DWORD) -> BOOL { return SetEvent(stop_event); }, TRUE);
}

bool was_asked_to_end() { return stop_event != nullptr && WaitForSingleObject(stop_event, 0) == WAIT_OBJECT_0; }

std::int64_t real_nanoseconds() {
  constexpr std::int64_t second = 1'000'000'000;
  LARGE_INTEGER ticks{};
  LARGE_INTEGER rate{};
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&rate);
  return ticks.QuadPart / rate.QuadPart * second + ticks.QuadPart % rate.QuadPart * second / rate.QuadPart;
}

}  // namespace modproof::os
