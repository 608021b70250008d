#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>

#include <array>
#include <atomic>
#include <csignal>
#include <map>
#include <thread>
#include <vector>

#include "os/files/territory.hpp"
#include "os/network/endpoint.hpp"
#include "os/network/line_splitter.hpp"
#include "os/network/socket_address_linux.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

constexpr std::int64_t standstill_ns = 400'000'000;

struct Client {
  Descriptor socket;
  LineSplitter splitter;
  std::string unsent;
  std::size_t unanswered = 0;

  bool finished_sending = false;
  bool dropped = false;

  void flush() {
    const ssize_t sent = ::send(socket.get(), unsent.data(), unsent.size(), MSG_NOSIGNAL);
    if (sent > 0) unsent.erase(0, static_cast<std::size_t>(sent));
    if (sent < 0 && errno != EAGAIN && errno != EINTR) dropped = true;
  }
  bool wants_reading() const { return !finished_sending && unanswered < max_unanswered; }
  bool is_over() const { return dropped || (finished_sending && unanswered == 0 && unsent.empty()); }
};

bool is_same_user(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

}  // namespace

struct LineServer::State {
  std::string endpoint;
  std::size_t line_limit = 0;
  std::function<void(Line)> receive;
  std::function<void()> tick;
  Descriptor listener{socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)};
  Descriptor wake{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  std::mutex mutex;
  std::map<ClientId, Client> clients;
  ClientId last_id = 0;
  std::int64_t arrival_ns = 0;
  std::array<char, 65536> buffer{};
  std::atomic<bool> stopping = false;
  std::thread thread;

  void serve() {
    // The game's signal handlers expect the game's threads.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    std::vector<pollfd> watched;
    std::vector<Line> lines;
    std::int64_t last_turn_ns = real_nanoseconds();
    int turns_of_backlog = 0;
    while (!stopping) {
      list_watched(watched);
      const int ready = poll(watched.data(), watched.size(), turns_of_backlog > 0 ? 0 : server_tick_ms);
      // If the whole process stood still, as under a debugger, what is waiting may be as old as the standstill.
      const std::int64_t now_ns = real_nanoseconds();
      if (now_ns - last_turn_ns > standstill_ns) {
        arrival_ns = last_turn_ns;
        turns_of_backlog = 2 * max_clients;
      } else {
        turns_of_backlog = ready == 0 ? 0 : std::max(turns_of_backlog - 1, 0);
        if (turns_of_backlog == 0) arrival_ns = now_ns;
      }
      last_turn_ns = now_ns;
      transfer(watched, lines);
      for (Line& line : lines) receive(std::move(line));
      lines.clear();
      tick();
    }
  }

  void list_watched(std::vector<pollfd>& watched) {
    const std::lock_guard lock(mutex);
    std::erase_if(clients, [](const auto& entry) { return entry.second.is_over(); });
    watched = {{wake.get(), POLLIN, 0}, {clients.size() < max_clients ? listener.get() : -1, POLLIN, 0}};
    for (const auto& [id, client] : clients) {
      const int events = (client.wants_reading() ? POLLIN : 0) | (client.unsent.empty() ? 0 : POLLOUT);
      watched.push_back({client.socket.get(), static_cast<short>(events), 0});
    }
  }

  void transfer(const std::vector<pollfd>& watched, std::vector<Line>& lines) {
    const std::lock_guard lock(mutex);
    eventfd_t ignored = 0;
    if (watched[0].revents != 0) eventfd_read(wake.get(), &ignored);
    auto result = watched.begin() + 2;
    for (auto& [id, client] : clients) {
      const int happened = (result++)->revents;
      if ((happened & POLLOUT) != 0) client.flush();
      if ((happened & POLLIN) != 0) {
        read_from(id, client, lines);
      } else if ((happened & (POLLHUP | POLLERR)) != 0) {
        client.dropped = true;
      }
    }
    if (watched[1].revents == 0) return;
    Descriptor socket(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (socket && is_same_user(socket.get())) clients[++last_id].socket = std::move(socket);
  }

  void read_from(ClientId id, Client& client, std::vector<Line>& lines) {
    const ssize_t got = read(client.socket.get(), buffer.data(), buffer.size());
    if (got <= 0) {
      client.finished_sending = true;
      return;
    }
    client.splitter.feed({buffer.data(), static_cast<std::size_t>(got)}, line_limit, [&](std::string text) {
      lines.push_back({id, std::move(text), arrival_ns, client.unanswered++ > 0});
    });
  }
};

LineServer::LineServer(const std::string& endpoint, std::size_t line_limit, std::function<void(Line)> receive,
                       std::function<void()> tick)
    : state_(std::make_unique<State>()) {
  state_->endpoint = endpoint;
  state_->line_limit = line_limit;
  state_->receive = std::move(receive);
  state_->tick = std::move(tick);
  const int listener = state_->listener.get();
  const auto take_name = [&] { return bind(listener, SocketAddress(endpoint).get(), SocketAddress::size) == 0; };
  const auto take_from_earlier = [&] { return Territory(endpoint).discard(), take_name(); };
  // On Linux, the socket's file takes the mode that the socket had before bind.
  if (fchmod(listener, 0600) != 0 || !(take_name() || take_from_earlier()) || listen(listener, SOMAXCONN) != 0) {
    throw system_error("cannot listen on " + endpoint);
  }
  state_->thread = std::thread([state = state_.get()] { state->serve(); });
}

LineServer::~LineServer() {
  state_->stopping = true;
  eventfd_write(state_->wake.get(), 1);
  state_->thread.join();
  Territory(state_->endpoint).discard();
}

void LineServer::send(ClientId client, std::string line) {
  line += '\n';
  const std::lock_guard lock(state_->mutex);
  const auto found = state_->clients.find(client);
  if (found == state_->clients.end() || found->second.dropped) return;
  Client& to = found->second;
  const bool was_reading = to.wants_reading();
  --to.unanswered;
  if (to.unsent.empty()) {
    to.unsent = std::move(line);
    to.flush();
  } else if (to.unsent.size() > max_unread_bytes) {
    to.dropped = true;
  } else {
    to.unsent += line;
  }
  if (!was_reading || !to.unsent.empty()) eventfd_write(state_->wake.get(), 1);
}

bool LineServer::is_connected(ClientId client) {
  const std::lock_guard lock(state_->mutex);
  const auto found = state_->clients.find(client);
  return found != state_->clients.end() && !found->second.dropped;
}

std::unique_lock<std::mutex> LineServer::freeze() { return std::unique_lock(state_->mutex); }

void LineServer::close_inherited() {
  state_->clients.clear();
  state_->listener = Descriptor();
  state_->wake = Descriptor();
}

}  // namespace modproof::os
