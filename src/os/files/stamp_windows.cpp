#include "os/files/stamp.hpp"
#include "os/handle_windows.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

constexpr std::int64_t unit_ns = 100;
constexpr std::int64_t units_until_1970 = 116'444'736'000'000'000;

std::uint64_t joined(DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; }

std::int64_t in_nanoseconds(const FILETIME& time) {
  return (static_cast<std::int64_t>(joined(time.dwHighDateTime, time.dwLowDateTime)) - units_until_1970) * unit_ns;
}

}  // namespace

// By a handle, as a folder's listing lags behind a file that is open.
Stamp stamp_of(const fs::path& path) {
  constexpr std::int64_t tick_ns = 2'000'000'000;  // of FAT
  if (is_link(path)) return {fs::file_type::symlink};
  BY_HANDLE_FILE_INFORMATION facts{};
  if (GetFileInformationByHandle(open_file(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING).get(), &facts) == 0)
    return {};
  FILETIME now{};
  GetSystemTimeAsFileTime(&now);
  const std::int64_t modified_ns = in_nanoseconds(facts.ftLastWriteTime);
  const fs::perms writing = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  return {
      (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? fs::file_type::directory : fs::file_type::regular,
      (facts.dwFileAttributes & FILE_ATTRIBUTE_READONLY) != 0 ? fs::perms::all & ~writing : fs::perms::all,
      joined(facts.nFileSizeHigh, facts.nFileSizeLow),
      joined(facts.nFileIndexHigh, facts.nFileIndexLow),
      modified_ns,
      0,
      std::abs(in_nanoseconds(now) - modified_ns) < tick_ns};
}

bool stamp_entries(const std::string& folder, const std::function<void(const char* name, const Stamp&)>& visit) {
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable))
    visit(entry.path().filename().string().c_str(), stamp_of(entry.path()));
  return !unreadable;
}

void set_modified(const fs::path& path, std::int64_t modified_ns) {
  const auto units = static_cast<std::uint64_t>(modified_ns / unit_ns + units_until_1970);
  const FILETIME time{static_cast<DWORD>(units), static_cast<DWORD>(units >> 32)};
  SetFileTime(open_file(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING).get(), nullptr, nullptr, &time);
}

}  // namespace modproof::os
