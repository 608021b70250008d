// Lines of text over a local endpoint that only its own user can reach.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "os/error.hpp"

namespace modproof::os {

class Disconnected : public Error {
 public:
  using Error::Error;
};

// The full name of the endpoint `modproof-<pid>`, for a game whose private folder is `folder`.
std::string endpoint_name(const fs::path& folder, int process_id);

// Each function throws Disconnected if nobody is at the other end.
class LineClient {
 public:
  explicit LineClient(const std::string& endpoint);
  ~LineClient();

  void send(std::string line);

  // Nothing if no whole line came in time, or a signal did.
  std::optional<std::string> receive(int timeout_ms);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Serves many clients from a thread of its own. It expects one `send` for each line that it hands over, and
// stops reading from a client that is far ahead of its answers.
class LineServer {
 public:
  using ClientId = std::uint64_t;

  struct Line {
    ClientId client;
    std::string text;      // empty if it was over the limit
    std::int64_t sent_ns;  // the earliest that it may have come, in real time
    bool has_earlier;      // this client is still owed an answer to an earlier line
  };

  // Both functions run on the server's thread; `tick` at least every 50 ms. Blank lines are dropped.
  LineServer(const std::string& endpoint, std::size_t line_limit, std::function<void(Line)> receive,
             std::function<void()> tick);
  ~LineServer();

  // From any thread, and never blocks. A client that leaves its answers unread is dropped.
  void send(ClientId client, std::string line);

  // False once the client has hung up, or was dropped.
  bool is_connected(ClientId client);

  // Keeps the server's thread out of its data, for the length of a fork.
  std::unique_lock<std::mutex> freeze();

  // In a forked copy, which has the sockets but not the thread. The object must then be leaked.
  void close_inherited();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace modproof::os
