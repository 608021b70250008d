#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "os/network/datagrams.hpp"

namespace modproof::os {

DatagramListener::DatagramListener(int port) : socket_(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
  if (bind(static_cast<int>(socket_), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return;
  close(static_cast<int>(socket_));
  throw refusal(port);
}

DatagramListener::~DatagramListener() { close(static_cast<int>(socket_)); }

std::optional<std::string> DatagramListener::receive(int timeout_ms) const {
  pollfd readable{static_cast<int>(socket_), POLLIN, 0};
  char packet[65'536];
  const ssize_t got =
      poll(&readable, 1, timeout_ms) > 0 ? recv(readable.fd, packet, sizeof packet, MSG_DONTWAIT) : -1;
  if (got < 0) return std::nullopt;
  return std::string(packet, static_cast<std::size_t>(got));
}

}  // namespace modproof::os
