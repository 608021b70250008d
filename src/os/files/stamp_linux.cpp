#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <memory>

#include "os/files/stamp.hpp"

namespace modproof::os {
namespace {

constexpr std::int64_t second_ns = 1'000'000'000;

std::int64_t in_nanoseconds(const timespec& time) { return time.tv_sec * second_ns + time.tv_nsec; }

// Past the host's stand-in.
std::int64_t date_ns() {
  timespec now{};
  syscall(SYS_clock_gettime, CLOCK_REALTIME, &now);
  return in_nanoseconds(now);
}

Stamp stamp_at(int folder, const char* name, std::int64_t now_ns) {
  struct stat status{};
  if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0) return {};
  const std::int64_t modified_ns = in_nanoseconds(status.st_mtim);
  const std::int64_t tick_ns = status.st_mtim.tv_nsec == 0 ? 2 * second_ns : second_ns / 50;
  return {S_ISREG(status.st_mode)   ? fs::file_type::regular
          : S_ISDIR(status.st_mode) ? fs::file_type::directory
          : S_ISLNK(status.st_mode) ? fs::file_type::symlink
                                    : fs::file_type::unknown,
          static_cast<fs::perms>(status.st_mode) & fs::perms::mask,
          static_cast<std::uint64_t>(status.st_size),
          status.st_ino,
          modified_ns,
          in_nanoseconds(status.st_ctim),
          std::abs(now_ns - modified_ns) < tick_ns};
}

}  // namespace

Stamp stamp_of(const fs::path& path) { return stamp_at(AT_FDCWD, path.c_str(), date_ns()); }

bool stamp_entries(const std::string& folder, const std::function<void(const char* name, const Stamp&)>& visit) {
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(opendir(folder.c_str()), closedir);
  if (!entries) return false;
  const std::int64_t now_ns = date_ns();
  while (const dirent* entry = readdir(entries.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") visit(entry->d_name, stamp_at(dirfd(entries.get()), entry->d_name, now_ns));
  }
  return true;
}

void set_modified(const fs::path& path, std::int64_t modified_ns) {
  const std::array<timespec, 2> dates{{{0, UTIME_OMIT}, {modified_ns / second_ns, modified_ns % second_ns}}};
  utimensat(AT_FDCWD, path.c_str(), dates.data(), AT_SYMLINK_NOFOLLOW);
}

}  // namespace modproof::os
