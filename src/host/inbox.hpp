#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>

#include "os/network/endpoint.hpp"
#include "protocol/wire.hpp"

namespace modproof::host {

// Requests on their way from the endpoint to the game's thread. Each is either taken or expires, never both.
class Inbox {
 public:
  struct Entry {
    os::LineServer::ClientId client;
    Request request;
    std::int64_t received_ns;
  };

  // Gives the reply line if a request can be answered without the game's thread.
  using Shortcut = std::function<std::optional<std::string>(const Request&)>;

  Inbox(const std::string& endpoint, Shortcut shortcut);

  std::size_t waiting() const { return waiting_count_; }

  // Waits for a request until this real time, or else for ever.
  std::optional<Entry> take(std::optional<std::int64_t> until_ns);

  void reply(const Entry& entry, std::string line) { server_.send(entry.client, std::move(line)); }
  os::LineServer& server() { return server_; }

 private:
  void receive(os::LineServer::Line line);
  void expire();
  void reply_expired(const Entry& entry);

  Shortcut shortcut_;
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Entry> waiting_;
  std::atomic<std::size_t> waiting_count_ = 0;
  std::int64_t last_sweep_ns_ = 0;
  os::LineServer server_;  // last, as its thread uses the rest
};

bool is_internal(const Request& request);

}  // namespace modproof::host
