#undef _FORTIFY_SOURCE  // which would define recvfrom itself
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "host/hooks/datagrams.hpp"
#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/libc/thread_linux.hpp"

namespace modproof::host::hooks {
namespace {

// The system drops what a socket has no room for, and nothing reads one while a worker has its turn.
constexpr int datagrams_in_a_turn = 48;

sockaddr_in real_address{};
int sent_for_real = 0;

bool is_worker() { return this_thread != nullptr && this_thread->role == Thread::Role::worker; }

const sockaddr_in* as_ipv4(const sockaddr* address) {
  return address != nullptr && address->sa_family == AF_INET ? reinterpret_cast<const sockaddr_in*>(address)
                                                             : nullptr;
}

sockaddr_in address_of(int peer) {
  if (peer == real_peer) return real_address;
  return {AF_INET, htons(static_cast<std::uint16_t>(peer)), {htonl(INADDR_LOOPBACK)}, {}};
}

void end_turn() {
  bool has_waited = false;
  wait_until([&] { return std::exchange(has_waited, true); }, never);
}

}  // namespace

MODPROOF_HOOK int bind(int socket, const sockaddr* address, socklen_t length) noexcept {
  const int answer = MODPROOF_REAL(bind)(socket, address, length);
  if (answer != 0 || !is_worker() || as_ipv4(address) == nullptr || as_ipv4(address)->sin_port == 0) return answer;
  int type = 0;
  socklen_t size = sizeof type;
  if (datagrams().socket < 0 && getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_DGRAM)
    datagrams().socket = socket;
  return answer;
}

MODPROOF_HOOK ssize_t sendto(int socket, const void* data, std::size_t size, int flags, const sockaddr* to,
                             socklen_t length) {
  if (!is_worker() || as_ipv4(to) == nullptr) return MODPROOF_REAL(sendto)(socket, data, size, flags, to, length);
  if (Datagrams& all = datagrams(); socket == all.socket) {
    const int port = ntohs(as_ipv4(to)->sin_port);
    const int peer = port <= last_peer ? port : real_peer;
    if (peer != real_peer || all.is_real_peer_watched)
      all.from_server.push_back({peer, {static_cast<const char*>(data), size}});
    if (peer != real_peer) return static_cast<ssize_t>(size);
    real_address = *as_ipv4(to);
  }
  if (++sent_for_real % datagrams_in_a_turn == 0) end_turn();
  return MODPROOF_REAL(sendto)(socket, data, size, flags, to, length);
}

MODPROOF_HOOK ssize_t recvfrom(int socket, void* data, std::size_t room, int flags, sockaddr* from,
                               socklen_t* length) {
  if (!is_worker() || !has_datagram_for(socket))
    return MODPROOF_REAL(recvfrom)(socket, data, room, flags, from, length);
  const Datagram next = std::move(datagrams().to_server.front());
  datagrams().to_server.pop_front();
  if (from != nullptr) {
    const sockaddr_in address = address_of(next.peer);
    std::memcpy(from, &address, std::min<std::size_t>(std::exchange(*length, sizeof address), sizeof address));
  }
  return static_cast<ssize_t>(next.bytes.copy(static_cast<char*>(data), room));
}

// NOLINTNEXTLINE(readability-identifier-naming): recvfrom, in a hardened program
MODPROOF_HOOK ssize_t __recvfrom_chk(int socket, void* data, std::size_t room, std::size_t /*real_room*/, int flags,
                                     sockaddr* from, socklen_t* length) {
  return recvfrom(socket, data, room, flags, from, length);
}

}  // namespace modproof::host::hooks
