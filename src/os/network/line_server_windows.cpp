#include <array>
#include <atomic>
#include <map>
#include <thread>
#include <vector>

#include "os/handle_windows.hpp"
#include "os/network/endpoint.hpp"
#include "os/network/line_splitter.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

// A read or a write. Its end is reported to the server's thread, while that waits.
struct Transfer : OVERLAPPED {
  bool is_under_way = false;
  bool has_failed = false;
  DWORD bytes = 0;

  static void WINAPI on_end(DWORD error, DWORD count, OVERLAPPED* transfer) {
    auto& self = *static_cast<Transfer*>(transfer);
    self.is_under_way = false;
    self.has_failed = error != 0;
    self.bytes = count;
  }

  void note_start(BOOL has_begun) { has_failed = !(is_under_way = has_begun != 0); }
};

struct Client {
  Handle pipe;
  Transfer reading{};
  Transfer writing{};
  std::array<char, 65536> buffer{};
  LineSplitter splitter;
  std::string in_flight;
  std::string unsent;
  std::size_t unanswered = 0;
  bool dropped = false;

  void start_transfers() {
    if (!reading.is_under_way && unanswered < max_unanswered) {
      reading.note_start(
          ReadFileEx(pipe.get(), buffer.data(), static_cast<DWORD>(buffer.size()), &reading, Transfer::on_end));
    }
    if (writing.is_under_way || unsent.empty()) return;
    in_flight = std::exchange(unsent, {});
    writing.note_start(WriteFileEx(pipe.get(), in_flight.data(), static_cast<DWORD>(in_flight.size()), &writing,
                                   Transfer::on_end));
  }

  void notice_failure() { dropped = dropped || reading.has_failed || writing.has_failed; }
  bool is_over() const { return dropped && !reading.is_under_way && !writing.is_under_way; }
};

}  // namespace

struct LineServer::State {
  std::wstring endpoint;
  std::size_t line_limit = 0;
  std::function<void(Line)> receive;
  std::function<void()> tick;
  Handle listener{nullptr};
  Handle knocked = new_event();
  Handle wake{CreateEventW(nullptr, FALSE, FALSE, nullptr)};
  OVERLAPPED connecting{};
  std::mutex mutex;
  std::map<ClientId, Client> clients;
  ClientId last_id = 0;
  std::atomic<bool> stopping = false;
  std::thread thread;

  // An instance of the pipe serves one client.
  void make_listener(DWORD flags) {
    constexpr DWORD buffer_bytes = 65536;
    listener = Handle(CreateNamedPipeW(endpoint.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | flags,
                                       PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES, buffer_bytes,
                                       buffer_bytes, 0, only_this_user()));
  }

  void listen() {
    ResetEvent(knocked.get());
    connecting = {.hEvent = knocked.get()};
    if (listener && (ConnectNamedPipe(listener.get(), &connecting) != 0 || GetLastError() != ERROR_IO_PENDING))
      SetEvent(knocked.get());
  }

  void serve() {
    const std::array events{wake.get(), knocked.get()};
    std::vector<Line> lines;
    for (listen(); !stopping; lines.clear()) {
      const DWORD watched = clients.size() < max_clients ? 2 : 1;
      WaitForMultipleObjectsEx(watched, events.data(), FALSE, server_tick_ms, TRUE);
      transfer(watched == 2 && knocked.is_signalled(), lines);
      for (Line& line : lines) receive(std::move(line));
      tick();
    }
    // The system writes to a client until its transfers have ended.
    for (auto& entry : clients) entry.second.dropped = true;
    for (; !clients.empty(); SleepEx(1, TRUE)) transfer(false, lines);
    DWORD ignored = 0;
    if (CancelIo(listener.get()) != 0 && !knocked.is_signalled())
      GetOverlappedResult(listener.get(), &connecting, &ignored, TRUE);
  }

  void transfer(bool admits, std::vector<Line>& lines) {
    const std::lock_guard lock(mutex);
    if (admits) {
      clients[++last_id].pipe = std::move(listener);
      make_listener(0);
      listen();
    }
    for (auto& [id, client] : clients) {
      client.splitter.feed({client.buffer.data(), std::exchange(client.reading.bytes, 0)}, line_limit,
                           [&, &from = client, number = id](std::string text) {
                             lines.push_back({number, std::move(text), real_nanoseconds(), from.unanswered++ > 0});
                           });
      client.notice_failure();
      if (!client.dropped) client.start_transfers();
      client.notice_failure();
      if (client.dropped) CancelIo(client.pipe.get());
    }
    std::erase_if(clients, [](const auto& entry) { return entry.second.is_over(); });
  }
};

LineServer::LineServer(const std::string& endpoint, std::size_t line_limit, std::function<void(Line)> receive,
                       std::function<void()> tick)
    : state_(new State{wide(endpoint), line_limit, std::move(receive), std::move(tick)}) {
  state_->make_listener(FILE_FLAG_FIRST_PIPE_INSTANCE);
  if (!state_->listener) throw system_error("cannot listen on " + endpoint);
  state_->thread = std::thread([state = state_.get()] { state->serve(); });
}

LineServer::~LineServer() {
  state_->stopping = true;
  SetEvent(state_->wake.get());
  state_->thread.join();
}

void LineServer::send(ClientId client, std::string line) {
  {
    const std::lock_guard lock(state_->mutex);
    const auto found = state_->clients.find(client);
    if (found == state_->clients.end()) return;
    Client& to = found->second;
    --to.unanswered;
    to.dropped = to.dropped || to.unsent.size() > max_unread_bytes;
    if (!to.dropped) to.unsent += line += '\n';
  }
  SetEvent(state_->wake.get());
}

bool LineServer::is_connected(ClientId client) {
  const std::lock_guard lock(state_->mutex);
  const auto found = state_->clients.find(client);
  return found != state_->clients.end() && !found->second.dropped;
}

std::unique_lock<std::mutex> LineServer::freeze() { return std::unique_lock(state_->mutex); }

void LineServer::close_inherited() {}

}  // namespace modproof::os
