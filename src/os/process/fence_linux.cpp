#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "os/descriptor_linux.hpp"
#include "os/process/process_linux.hpp"

namespace modproof::os {
namespace {

// Landlock's interface, spelt out because the build machine's headers may be older than the running kernel.
constexpr long create_ruleset = 444;
constexpr long add_rule = 445;
constexpr long restrict_self = 446;
constexpr std::uint64_t write_file = 1 << 1;
constexpr std::uint64_t remove_and_make = 0x1ff0;
constexpr std::uint64_t refer = 1 << 13;           // from version 2
constexpr std::uint64_t truncate_file = 1 << 14;   // from version 3
constexpr std::uint64_t bind_and_connect_tcp = 3;  // from version 4
constexpr unsigned ask_version = 1;
constexpr int rule_path_beneath = 1;

struct Ruleset {
  std::uint64_t files;
  std::uint64_t network;
};

struct [[gnu::packed]] PathRule {
  std::uint64_t allowed;
  std::int32_t path;
};

bool write_setting(const char* file, const std::string& text) {
  const Descriptor setting(open(file, O_WRONLY | O_CLOEXEC));
  return write(setting.get(), text.data(), text.size()) > 0;
}

bool raise_loopback() {
  const Descriptor any_socket(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq loopback{};
  std::string_view("lo").copy(loopback.ifr_name, IFNAMSIZ - 1);
  loopback.ifr_flags = IFF_UP;
  return ioctl(any_socket.get(), SIOCSIFFLAGS, &loopback) == 0;
}

}  // namespace

Namespace enter_private_network() {
  const uid_t user = geteuid();
  const gid_t group = getegid();
  if (unshare(CLONE_NEWNET) != 0) {
    if (unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0) return Namespace::refused;
    // Some security modules allow the namespace, and then nothing inside it.
    if (!write_setting("/proc/self/setgroups", "deny") ||
        !write_setting("/proc/self/uid_map", fmt::format("{0} {0} 1", user)) ||
        !write_setting("/proc/self/gid_map", fmt::format("{0} {0} 1", group))) {
      return Namespace::unusable;
    }
  }
  return raise_loopback() ? Namespace::entered : Namespace::unusable;
}

Confinement raise_fence(const std::vector<fs::path>& writable, bool has_private_network) {
  Confinement held;
  if (has_private_network) held.network = "loopback only";
  const long version = syscall(create_ruleset, nullptr, 0, ask_version);
  // The first version, of Linux 5.13 to 5.18, forbids every move to another folder, by which games save.
  if (version < 2) return held;

  const Ruleset handled{write_file | remove_and_make | refer | (version >= 3 ? truncate_file : 0),
                        version >= 4 && !has_private_network ? bind_and_connect_tcp : 0};
  const Descriptor ruleset(static_cast<int>(syscall(create_ruleset, &handled, sizeof handled, 0)));
  if (!ruleset) throw system_error("cannot create the write fence");
  for (const fs::path& path : writable) {
    const Descriptor place(open(path.c_str(), O_PATH | O_CLOEXEC));
    if (!place) continue;
    const PathRule rule{handled.files & (fs::is_directory(path) ? ~std::uint64_t{0} : write_file | truncate_file),
                        place.get()};
    if (syscall(add_rule, ruleset.get(), rule_path_beneath, &rule, 0) != 0) {
      throw system_error("cannot open the write fence for " + path.string());
    }
  }
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || syscall(restrict_self, ruleset.get(), 0) != 0) {
    throw system_error("cannot raise the write fence");
  }
  held.fence = version >= 3 ? "landlock" : "landlock without truncation";
  if (handled.network != 0) held.network = "no tcp";
  return held;
}

Confinement probe_confinement() {
  // The guards cannot be lowered again, so a child tries them, and reports each level as two bits.
  const std::array<const char*, 3> fences{"none", "landlock without truncation", "landlock"};
  const std::array<const char*, 3> networks{"open", "no tcp", "loopback only"};
  const pid_t child = fork();
  if (child == 0) {
    const auto level = [](const auto& names, const std::string& name) {
      return static_cast<int>(std::ranges::find(names, name) - names.begin());
    };
    try {
      const Confinement held = raise_fence({}, enter_private_network() == Namespace::entered);
      _exit(level(fences, held.fence) * 4 + level(networks, held.network));
    } catch (const std::exception&) {
      _exit(0);  // or the child would go on as a second modproof
    }
  }
  int status = 0;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  const auto levels = static_cast<std::size_t>(WEXITSTATUS(status));
  return {fences.at(levels / 4), networks.at(levels % 4)};
}

}  // namespace modproof::os
