#include <poll.h>

#include <array>

#include "os/network/endpoint.hpp"
#include "os/network/socket_address_linux.hpp"

namespace modproof::os {

std::string endpoint_name(const fs::path& folder, int process_id) {
  return folder / fmt::format("modproof-{}", process_id);
}

struct LineClient::State {
  Descriptor socket{::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  std::string received;
  std::size_t searched = 0;
  std::array<char, 65536> buffer{};
};

LineClient::LineClient(const std::string& endpoint) : state_(std::make_unique<State>()) {
  const SocketAddress address(endpoint);
  if (!address.usable() || connect(state_->socket.get(), address.get(), SocketAddress::size) != 0) {
    throw Disconnected("cannot reach {}: {}", endpoint, std::strerror(errno));
  }
}

LineClient::~LineClient() = default;

void LineClient::send(std::string line) {
  line += '\n';
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t sent = ::send(state_->socket.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) throw Disconnected("the game closed the connection");
    if (sent > 0) rest.remove_prefix(static_cast<std::size_t>(sent));
  }
}

std::optional<std::string> LineClient::receive(int timeout_ms) {
  State& state = *state_;
  while (true) {
    if (const std::size_t end = state.received.find('\n', state.searched); end != std::string::npos) {
      std::string line = state.received.substr(0, end);
      state.received.erase(0, end + 1);
      state.searched = 0;
      return line;
    }
    state.searched = state.received.size();
    pollfd readable{state.socket.get(), POLLIN, 0};
    if (poll(&readable, 1, timeout_ms) <= 0) return std::nullopt;
    const ssize_t got = read(state.socket.get(), state.buffer.data(), state.buffer.size());
    if (got <= 0) throw Disconnected("the game closed the connection");
    state.received.append(state.buffer.data(), static_cast<std::size_t>(got));
  }
}

}  // namespace modproof::os
