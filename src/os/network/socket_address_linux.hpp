#pragma once

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "os/descriptor_linux.hpp"

namespace modproof::os {

// A socket's address holds 107 bytes. Going through a descriptor of its folder lifts that limit.
class SocketAddress {
 public:
  explicit SocketAddress(const fs::path& socket)
      : folder_(open(fs::absolute(socket).parent_path().c_str(), O_PATH | O_CLOEXEC)) {
    address_.sun_family = AF_UNIX;
    fmt::format("/proc/self/fd/{}/{}", folder_.get(), socket.filename().string())
        .copy(address_.sun_path, sizeof address_.sun_path - 1);
  }

  bool usable() const { return static_cast<bool>(folder_); }
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address_); }
  static constexpr socklen_t size = sizeof(sockaddr_un);

 private:
  Descriptor folder_;
  sockaddr_un address_{};
};

}  // namespace modproof::os
