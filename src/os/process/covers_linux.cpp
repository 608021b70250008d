#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/wait.h>

#include <algorithm>

#include "os/descriptor_linux.hpp"
#include "os/process/process_linux.hpp"

namespace modproof::os {
namespace {

bool enter_private_view() {
  return unshare(CLONE_NEWNS) == 0 && mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) == 0;
}

// A descriptor leads to what it was opened on, also once that is covered.
Descriptor hold(const fs::path& path) {
  Descriptor held(open(path.c_str(), O_PATH | O_CLOEXEC));
  if (!held) throw system_error("cannot open " + path.string());
  return held;
}

fs::path path_of(const Descriptor& held) { return fmt::format("/proc/self/fd/{}", held.get()); }

void lay(const fs::path& source, const fs::path& target) {
  if (mount(source.c_str(), target.c_str(), nullptr, MS_BIND | MS_REC, nullptr) != 0)
    throw system_error("cannot lay the test's files over " + target.string());
}

bool is_laid(const Cover& cover) {
  std::error_code missing;
  return fs::equivalent(cover.source, cover.target, missing);
}

}  // namespace

void lay_covers(const std::vector<Cover>& covers) {
  // A launcher that is our own child has them, and hands them on.
  if (covers.empty() || is_laid(covers.front())) return;
  if (!enter_private_view()) throw system_error("cannot give the game a view of the files of its own");
  std::vector<Descriptor> sources;
  for (const Cover& cover : covers) sources.push_back(hold(cover.source));
  for (std::size_t i = 0; i < covers.size(); ++i) {
    const fs::path& target = covers[i].target;
    // A folder can be missing only below an earlier cover, which is the sandbox's.
    if (!fs::exists(target) && i > 0) fs::create_directories(target);
    const Descriptor covered = hold(target);
    lay(path_of(sources[i]), target);
    for (const std::string& name : covers[i].kept) {
      if (fs::exists(path_of(covered) / name)) lay(path_of(covered) / name, target / name);
    }
  }
}

bool can_cover() {
  static const bool is_allowed = [] {
    const pid_t child = fork();
    if (child == 0) {
      const bool works = enter_private_network() != Namespace::unusable && enter_private_view() &&
                         mount("/proc/self/root/dev/null", "/dev/null", nullptr, MS_BIND, nullptr) == 0;
      _exit(works ? 0 : 1);
    }
    int status = 1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status == 0;
  }();
  return is_allowed;
}

}  // namespace modproof::os
