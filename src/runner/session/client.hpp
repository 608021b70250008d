#pragma once

#include <string>
#include <vector>

#include "os/network/endpoint.hpp"
#include "os/system.hpp"
#include "protocol/wire.hpp"

namespace modproof {

// The game did not answer in time.
class NoAnswer : public Error {
 public:
  using Error::Error;
};

struct Reply {
  bool ok = false;
  Json result;
  std::string error;
};

// A client of the public protocol. It throws os::Disconnected, NoAnswer and Interrupted.
class Client {
 public:
  explicit Client(const std::string& endpoint) : line_(endpoint) {}

  Reply send(Request request);
  Reply send(const std::string& command, std::vector<Json> args = {}) {
    return send({nullptr, command, std::move(args)});
  }

  // If the answer is a ticket, the reply is the outcome of its action, or that action's error.
  Reply send_and_follow(const Request& request);

  // For a line that may be no request at all.
  Reply send_line(const std::string& line, double timeout_s);

 private:
  os::LineClient line_;
  std::int64_t last_id_ = 0;
};

}  // namespace modproof
