// Many games save in the user's part of the registry. Each maker's key there is copied when the game first comes to
// it, and the game gets the copy.

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <utility>

#include "host/hooks/windows/imports_windows.hpp"
#include "os/process/leftovers.hpp"
#include "os/system.hpp"
#include "os/windows_games/windows_start.hpp"
// After windows.h.
#include <shlwapi.h>

namespace modproof::host::hooks {
namespace {

using Key = std::unique_ptr<HKEY__, decltype(&RegCloseKey)>;

Key open_key(HKEY parent, const std::wstring& name) {
  HKEY key = nullptr;
  RegOpenKeyExW(parent, name.c_str(), 0, KEY_READ, &key);
  return {key, RegCloseKey};
}

Key make_key(const std::wstring& name) {
  HKEY key = nullptr;
  RegCreateKeyExW(HKEY_CURRENT_USER, name.c_str(), 0, nullptr, 0, KEY_ALL_ACCESS, nullptr, &key, nullptr);
  return {key, RegCloseKey};
}

bool begins_with(const std::wstring& text, std::wstring_view start) {
  return _wcsnicmp(text.c_str(), start.data(), start.size()) == 0;
}

// Set beforehand: a library that is being loaded must never wait for a thread that looks one up.
LONG(WINAPI* query_key)(HKEY, int, void*, ULONG, ULONG*) = nullptr;
const std::wstring* users_software = nullptr;
const std::wstring* key_of_copies = nullptr;

// In the kernel's terms, with a backslash at its end; empty for a predefined key.
std::wstring full_name(HKEY key) {
  constexpr int name_information = 3;
  struct {
    ULONG bytes;
    std::array<wchar_t, 2048> text;
  } name{};
  ULONG needed = 0;
  if (query_key(key, name_information, &name, sizeof name, &needed) != 0) return {};
  return std::wstring(name.text.data(), name.bytes / sizeof(wchar_t)) + L'\\';
}

// From the user's key on, likewise; nothing if it is not in that user's Software.
std::optional<std::wstring> path_of(HKEY key) {
  if (key == HKEY_CURRENT_USER) return L"";
  const std::wstring& software = *users_software;
  const std::wstring name = full_name(key);
  if (software.empty() || !begins_with(name, software)) return std::nullopt;
  return L"Software\\" + name.substr(software.size());
}

// The start of the path that is copied as a whole; empty for what is the system's, or a copy already.
std::wstring makers_key(const std::wstring& path, const std::wstring& copies) {
  constexpr std::wstring_view software = L"Software\\";
  constexpr std::wstring_view microsoft = L"Software\\Microsoft\\";
  const auto is_in = [&](std::wstring_view start) { return begins_with(path, start); };
  constexpr std::array systems{L"Software\\Classes\\", L"Software\\Policies\\", L"Software\\Microsoft\\Windows\\",
                               L"Software\\Microsoft\\Windows NT\\"};
  if (!is_in(software) || is_in(copies) || std::ranges::any_of(systems, is_in)) return {};
  const std::size_t start = path.find_first_not_of(L'\\', (is_in(microsoft) ? microsoft : software).size());
  return start == std::wstring::npos ? L"" : path.substr(0, path.find(L'\\', start));
}

// A value with the key's name tells that it has been copied, as the game may delete the copy.
void copy_once(const std::wstring& maker, const std::wstring& copies) {
  static auto* const one_at_a_time = new std::mutex;
  const std::scoped_lock lock(*one_at_a_time);
  const Key done = make_key(copies);
  if (RegQueryValueExW(done.get(), maker.c_str(), nullptr, nullptr, nullptr, nullptr) == ERROR_SUCCESS) return;
  const Key users = open_key(HKEY_CURRENT_USER, maker);
  if (!done || (users && SHCopyKeyW(users.get(), nullptr, make_key(copies + maker).get(), 0) != ERROR_SUCCESS)) {
    os::write_to(GetStdHandle(STD_ERROR_HANDLE), fmt::format("{}its key {} in the registry could not be copied\n",
                                                             os::escape_line, os::narrow(maker)));
    TerminateProcess(GetCurrentProcess(), 1);
  }
  RegSetValueExW(done.get(), maker.c_str(), 0, REG_NONE, nullptr, 0);
}

std::wstring as_wide(const wchar_t* name) { return name; }

std::wstring as_wide(const char* name) {
  std::wstring text(std::strlen(name), L'\0');
  text.resize(static_cast<std::size_t>(MultiByteToWideChar(CP_ACP, 0, name, static_cast<int>(text.size()),
                                                           text.data(), static_cast<int>(text.size()))));
  return text;
}

// Each function takes a key, a path below that, and at most nine more words.
template <std::size_t Number, class Letter>
LSTATUS WINAPI in_copy(HKEY key, const Letter* name, void* a, void* b, void* c, void* d, void* e, void* f, void* g,
                       void* h, void* i) {
  const auto call = [&](HKEY parent) {
    return pass_on<in_copy<Number, Letter>>(parent, name, a, b, c, d, e, f, g, h, i);
  };
  const std::optional<std::wstring> path = name != nullptr ? path_of(key) : std::nullopt;
  const std::wstring maker = path ? makers_key(*path + as_wide(name) + L'\\', *key_of_copies) : L"";
  if (maker.empty()) return call(key);
  copy_once(maker, *key_of_copies);
  return call(make_key(*key_of_copies + *path).get());
}

#define MODPROOF_BOTH(name) std::array{name "A", name "W"}
constexpr std::array functions{MODPROOF_BOTH("RegOpenKey"),
                               MODPROOF_BOTH("RegOpenKeyEx"),
                               MODPROOF_BOTH("RegCreateKey"),
                               MODPROOF_BOTH("RegCreateKeyEx"),
                               MODPROOF_BOTH("RegDeleteKey"),
                               MODPROOF_BOTH("RegDeleteKeyEx"),
                               MODPROOF_BOTH("RegDeleteTree"),
                               MODPROOF_BOTH("RegDeleteKeyValue"),
                               MODPROOF_BOTH("RegSetKeyValue"),
                               MODPROOF_BOTH("RegGetValue"),
                               MODPROOF_BOTH("RegSetValue"),
                               MODPROOF_BOTH("RegQueryValue"),
                               MODPROOF_BOTH("SHGetValue"),
                               MODPROOF_BOTH("SHSetValue"),
                               MODPROOF_BOTH("SHDeleteKey"),
                               MODPROOF_BOTH("SHDeleteValue"),
                               MODPROOF_BOTH("RegOpenKeyTransacted"),
                               MODPROOF_BOTH("RegCreateKeyTransacted"),
                               MODPROOF_BOTH("RegDeleteKeyTransacted")};

template <std::size_t... Numbers>
Hooks hooks_of(std::index_sequence<Numbers...> /*all*/) {
  const auto library_of = [](std::string_view name) {
    return name.starts_with("SH") ? L"shlwapi.dll" : L"advapi32.dll";
  };
  return {guard<in_copy<Numbers, char>>(library_of(functions[Numbers][0]), functions[Numbers][0])...,
          guard<in_copy<Numbers, wchar_t>>(library_of(functions[Numbers][1]), functions[Numbers][1])...};
}

}  // namespace

// From Linux, the whole prefix is a copy.
Hooks registry_hooks() {
  const std::optional<std::string> name = os::variable(os::registry_variable);
  if (!name) return {};
  query_key =
      os::function_in<std::remove_pointer_t<decltype(query_key)>>(GetModuleHandleW(L"ntdll.dll"), "NtQueryKey");
  users_software = new std::wstring(full_name(open_key(HKEY_CURRENT_USER, L"Software").get()));
  key_of_copies = new std::wstring(os::wide(*name) + L'\\');
  return hooks_of(std::make_index_sequence<functions.size()>());
}

}  // namespace modproof::host::hooks
