#include <string>

#include "os/files/copies.hpp"
#include "os/handle_windows.hpp"
#include "os/system.hpp"

namespace modproof::os {

// A file there has the permissions of its folder.
void copy_bytes(const fs::path& from, const fs::path& to, fs::perms /*permissions*/) {
  const Handle in = open_file(from, GENERIC_READ, OPEN_EXISTING);
  if (!in) throw system_error("cannot read " + from.string());
  const Handle out = open_file(to, GENERIC_WRITE, OPEN_ALWAYS);
  std::string block(std::size_t{256} << 10, '\0');
  for (DWORD got = 1; got != 0;) {
    heed_interrupt();
    if (ReadFile(in.get(), block.data(), static_cast<DWORD>(block.size()), &got, nullptr) == 0)
      throw system_error("cannot read " + from.string());
    if (!out || !write_to(out.get(), {block.data(), got})) throw system_error("cannot write " + to.string());
  }
  SetEndOfFile(out.get());
}

}  // namespace modproof::os
