// Clients of a game's server that live in its adapter. What they exchange with the server's UDP socket stays in
// memory, so none of it is lost or late, and a copy of the game has its own. Only threads that take turns come
// here.
#pragma once

#include <cstdint>
#include <deque>
#include <string>

namespace modproof::host::hooks {

struct Datagram {
  int peer = 0;
  std::string bytes;
};

// A client that is a real program. The adapter's are numbered from 1, and have that number as their port.
constexpr int real_peer = 0;
constexpr int last_peer = 1023;

struct Datagrams {
  int socket = -1;  // the first that a worker has bound to a port
  bool is_real_peer_watched = false;
  std::deque<Datagram> to_server;
  std::deque<Datagram> from_server;
};

// Never destroyed, as the server may send while its game ends.
inline Datagrams& datagrams() {
  static auto* const all = new Datagrams;
  return *all;
}

inline bool has_datagram_for(int socket) {
  return socket >= 0 && socket == datagrams().socket && !datagrams().to_server.empty();
}

}  // namespace modproof::host::hooks
