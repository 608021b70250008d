// round-trip ENDPOINT: prints the microseconds that a `ping` takes, then those of a bare echo of the same line over
// the same kind of socket, served by another process. Blocks of the two take turns; each figure is their median.
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <vector>

#include "os/network/socket_address_linux.hpp"
#include "os/system.hpp"

namespace {

using modproof::os::Descriptor;

constexpr std::string_view request = "{\"id\":1,\"cmd\":\"ping\"}\n";
constexpr int blocks = 21;
constexpr int trips_a_block = 2000;

double time_block(int socket) {
  std::array<char, 256> reply{};
  const double begun_ms = modproof::os::real_ms();
  for (int trip = 0; trip < trips_a_block; ++trip) {
    if (write(socket, request.data(), request.size()) < 0 || read(socket, reply.data(), reply.size()) <= 0)
      std::abort();
  }
  return (modproof::os::real_ms() - begun_ms) * 1000 / trips_a_block;
}

[[noreturn]] void echo(int socket) {
  std::array<char, 256> line{};
  for (ssize_t got = 0; (got = read(socket, line.data(), line.size())) > 0;) {
    if (write(socket, line.data(), static_cast<std::size_t>(got)) < 0) break;
  }
  _exit(0);
}

double median(std::vector<double> figures) {
  std::ranges::sort(figures);
  return figures[figures.size() / 2];
}

}  // namespace

int main(int count, char** words) {
  std::array<int, 2> pair{};
  if (count != 2 || socketpair(AF_UNIX, SOCK_STREAM, 0, pair.data()) != 0) return 2;
  if (fork() == 0) {
    close(pair[0]);
    echo(pair[1]);
  }
  const Descriptor host(socket(AF_UNIX, SOCK_STREAM, 0));
  const modproof::os::SocketAddress address(words[1]);
  if (connect(host.get(), address.get(), modproof::os::SocketAddress::size) != 0) return 2;

  std::vector<double> pings;
  std::vector<double> echoes;
  for (int block = 0; block < blocks; ++block) {
    pings.push_back(time_block(host.get()));
    echoes.push_back(time_block(pair[0]));
  }
  close(pair[0]);
  wait(nullptr);
  fmt::print("{} {}\n", median(pings), median(echoes));
}
