#include <winsock2.h>

#include "os/network/datagrams.hpp"

namespace modproof::os {

DatagramListener::DatagramListener(int port) {
  WSADATA details{};
  WSAStartup(MAKEWORD(2, 2), &details);
  const SOCKET own = socket(AF_INET, SOCK_DGRAM, 0);
  socket_ = static_cast<std::intptr_t>(own);
  sockaddr_in address{AF_INET, htons(static_cast<u_short>(port))};
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  if (bind(own, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return;
  closesocket(own);
  throw refusal(port);
}

DatagramListener::~DatagramListener() { closesocket(static_cast<SOCKET>(socket_)); }

std::optional<std::string> DatagramListener::receive(int timeout_ms) const {
  WSAPOLLFD readable{static_cast<SOCKET>(socket_), POLLIN, 0};
  char packet[65'536];
  const int got = WSAPoll(&readable, 1, timeout_ms) > 0 ? recv(readable.fd, packet, sizeof packet, 0) : -1;
  if (got < 0) return std::nullopt;
  return std::string(packet, static_cast<std::size_t>(got));
}

}  // namespace modproof::os
