#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "os/descriptor_linux.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

std::atomic<bool> interrupt_seen = false;

}  // namespace

std::vector<std::string> arguments(int count, char** words) {
  // Or a file of ours would get the number of a stream that is closed, and with it what we print.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  return {words + 1, words + count};
}

int process_id() { return getpid(); }

fs::path program_path() { return fs::read_symlink("/proc/self/exe"); }

fs::path module_path() {
  Dl_info info{};
  dladdr(&interrupt_seen, &info);
  return fs::weakly_canonical(info.dli_fname);
}

std::optional<std::string> variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

void set_variable(const char* name, const char* value) { setenv(name, value, 1); }

std::vector<std::string> variable_names() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) names.emplace_back(*entry, std::strcspn(*entry, "="));
  return names;
}

std::vector<fs::path> program_folders() {
  std::vector<fs::path> folders;
  std::istringstream list(variable("PATH").value_or(""));
  for (std::string folder; std::getline(list, folder, ':');) folders.emplace_back(folder);
  return folders;
}

bool is_program(const fs::path& file) { return access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file); }

fs::path user_home_folder() { return variable("HOME").value_or("/"); }

fs::path user_data_folder() {
  if (const auto folder = variable("XDG_DATA_HOME")) return *folder;
  return user_home_folder() / ".local" / "share";
}

fs::path user_config_folder() { return variable("XDG_CONFIG_HOME").value_or(user_home_folder() / ".config"); }

fs::path user_documents_folder() { return user_home_folder() / "Documents"; }

std::optional<std::string> steam_account() { return std::nullopt; }

std::vector<fs::path> steam_folders() {
  return {user_home_folder() / ".steam/steam", user_data_folder() / "Steam",
          user_home_folder() / "snap/steam/common/.local/share/Steam",
          user_home_folder() / ".var/app/com.valvesoftware.Steam/.local/share/Steam"};
}

void copy_attributes(const fs::path& from, const fs::path& to) {
  std::error_code not_kept_here;
  fs::last_write_time(to, fs::last_write_time(from), not_kept_here);
  fs::permissions(to, fs::status(from).permissions(), not_kept_here);
}

bool is_link(const fs::path& path) { return fs::is_symlink(path); }

void unbuffer_output() { std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ); }

void flush_to_disk(const fs::path& path) {
  const Descriptor place(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!place || syncfs(place.get()) != 0) throw system_error("cannot flush " + path.string());
}

void give_to_owner_of_folder(const fs::path& path) {
  struct stat folder{};
  if (geteuid() != 0 || stat(path.parent_path().c_str(), &folder) != 0) return;
  // A file system without owners refuses, and needs none.
  [[maybe_unused]] const int refused = lchown(path.c_str(), folder.st_uid, folder.st_gid);
}

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

std::uint64_t available_memory_mb() {
  std::ifstream info("/proc/meminfo");
  std::string word;
  while (info >> word && word != "MemAvailable:") {
  }
  std::uint64_t kilobytes = 0;
  info >> kilobytes;
  return kilobytes / 1024;
}

bool has_display() { return variable("DISPLAY") || variable("WAYLAND_DISPLAY"); }

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool prints_to(std::FILE* stream, const fs::path& file) {
  std::error_code none;
  return fs::equivalent(fmt::format("/proc/self/fd/{}", fileno(stream)), file, none);
}

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupt_seen = true; };
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
  struct sigaction inherited{};
  sigaction(SIGHUP, nullptr, &inherited);
  if (inherited.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  // A pager that quits early must not cost the report.
  action.sa_handler = SIG_IGN;
  sigaction(SIGPIPE, &action, nullptr);
  // Where our parent has ignored this, no child would tell how it has ended.
  action.sa_handler = SIG_DFL;
  sigaction(SIGCHLD, &action, nullptr);
}

bool was_asked_to_end() { return interrupt_seen; }

std::int64_t real_nanoseconds() {
  // The host defines a clock_gettime of its own; the next one is the C library's.
  static const auto read_clock = reinterpret_cast<int (*)(clockid_t, timespec*)>(dlsym(RTLD_NEXT, "clock_gettime"));
  timespec now{};
  read_clock(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

}  // namespace modproof::os
