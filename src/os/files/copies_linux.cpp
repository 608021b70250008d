#include <fcntl.h>
#include <sys/sendfile.h>

#include "os/descriptor_linux.hpp"
#include "os/files/copies.hpp"
#include "os/system.hpp"

namespace modproof::os {

void copy_bytes(const fs::path& from, const fs::path& to, fs::perms permissions) {
  constexpr std::size_t piece = std::size_t{16} << 20;
  const Descriptor in(open(from.c_str(), O_RDONLY | O_CLOEXEC));
  if (!in) throw system_error("cannot read " + from.string());
  const Descriptor out(
      open(to.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, static_cast<mode_t>(permissions)));
  if (!out) throw system_error("cannot write " + to.string());
  for (ssize_t copied = 1; copied != 0;) {
    heed_interrupt();
    // The first shares the blocks where the file system can, and works only within one.
    copied = copy_file_range(in.get(), nullptr, out.get(), nullptr, piece, 0);
    if (copied < 0) copied = sendfile(out.get(), in.get(), nullptr, piece);
    if (copied < 0 && errno != EINTR)
      throw system_error(fmt::format("cannot copy {} to {}", from.string(), to.string()));
  }
}

}  // namespace modproof::os
