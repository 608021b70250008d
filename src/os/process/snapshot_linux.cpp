#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>

#include "os/descriptor_linux.hpp"
#include "os/files/files.hpp"
#include "os/process/process_linux.hpp"
#include "os/process/snapshot.hpp"

namespace modproof::os {

namespace {

// The kernel follows a rename, and adds " (deleted)" once the name is gone.
fs::path name_of(int file) {
  std::error_code closed;
  return fs::read_symlink(fmt::format("/proc/self/fd/{}", file), closed);
}

bool has_name(int file, const fs::path& name) {
  struct stat open{};
  struct stat named{};
  return fstat(file, &open) == 0 && stat(name.c_str(), &named) == 0 && open.st_dev == named.st_dev &&
         open.st_ino == named.st_ino;
}

}  // namespace

bool Snapshot::note_open_files() {
  for (const fs::path& entry : list_folder("/proc/self/fd")) {
    const int file = std::stoi(entry.filename());
    struct stat status{};
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) continue;
    // A copy does not inherit a lock, and would wait for ever for the parked original to let go of it.
    struct flock whole{.l_type = F_UNLCK};
    fcntl(file, F_SETLK, &whole);
    const fs::path name = name_of(file);
    files_[file] = {name, lseek(file, 0, SEEK_CUR), has_name(file, name)};
    // Newer Mesa keeps one for memory that it could share with another process, and never does.
    const bool is_memory = name.string().starts_with("/memfd:allocation fd");
    if (status.st_nlink == 0 && !is_memory && (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY) return false;
  }
  return true;
}

bool Snapshot::take_over_files() const {
  constexpr int patience_ms = 10'000;
  for (int waited = 0; const auto& [number, file] : files_) {
    lseek(number, file.position, SEEK_SET);
    // The copy before us keeps its locks until it has given back all its memory.
    for (struct flock whole{.l_type = F_WRLCK};
         waited < patience_ms && fcntl(number, F_GETLK, &whole) == 0 && whole.l_type != F_UNLCK; ++waited) {
      whole = {.l_type = F_WRLCK};
      poll(nullptr, 0, 1);
    }
  }
  return std::ranges::all_of(
      files_, [](const auto& entry) { return !entry.second.has_name || has_name(entry.first, entry.second.path); });
}

int Snapshot::fork_copy(const std::function<void()>& prepare) {
  std::fflush(nullptr);

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw system_error("cannot copy the game");
  const Descriptor prepared(ends[0]);
  Descriptor preparing(ends[1]);
  const pid_t copy = fork();
  if (copy < 0) throw system_error("cannot copy the game");
  if (copy == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
      prepare();
    } catch (const std::exception& error) {
      fmt::print(stderr, "[modproof] {}\n", error.what());
      _exit(1);
    }
    return 0;
  }
  running_.insert(copy);
  preparing = Descriptor();
  char ignored = 0;
  while (read(prepared.get(), &ignored, 1) < 0 && errno == EINTR) {
  }
  return copy;
}

std::optional<Exit> Snapshot::end_copy(int copy, int grace_ms) {
  if (running_.erase(copy) == 0) throw Error("process {} is no running copy of this game", copy);
  // Until it is reaped, the copy's id, which is also its group's, cannot go to another process.
  siginfo_t ended{};
  for (int waited = 0; waited < grace_ms; ++waited) {
    waitid(P_PID, static_cast<id_t>(copy), &ended, WEXITED | WNOHANG | WNOWAIT);
    if (ended.si_pid != 0) break;
    poll(nullptr, 0, 1);
  }
  kill(-copy, SIGKILL);
  kill(copy, SIGKILL);
  // A killed process runs no more code, but takes as long to give back its memory as a short test takes to run.
  // That goes on beside the next test.
  std::erase_if(dying_, [](int earlier) { return waitpid(earlier, nullptr, WNOHANG) != 0; });
  if (ended.si_pid == 0) {
    dying_.insert(copy);
    return std::nullopt;
  }
  int status = 0;
  waitpid(copy, &status, 0);
  return decode_wait_status(status);
}

}  // namespace modproof::os
