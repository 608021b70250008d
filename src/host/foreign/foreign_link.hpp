#pragma once

#include <deque>
#include <memory>
#include <modproof/task.hpp>

#include "os/network/endpoint.hpp"
#include "protocol/failure.hpp"
#include "protocol/wire.hpp"

namespace modproof::host {

// The connection to another's host in this game. That one takes one request at a time, and carries it out on the
// game's thread, in the next frame.
class ForeignLink {
 public:
  bool is_open() const { return pipe_.has_value(); }
  // Throws os::Disconnected.
  void open(const std::string& endpoint);

  // Throws the other's error as a CommandError. A request that has been sent runs even if the task is cancelled.
  Task<Json> ask(std::string command, std::vector<Json> args = {}, Json as = nullptr);

  // Call between frames. Without `must_answer`, the other host may not be seeing frames yet.
  void run_frame(bool must_answer);

 private:
  struct Exchange {
    Request request;
    Json reply;
  };

  void send_next();
  void take_reply(bool must_answer);
  void give_up(const std::string& reason);

  std::optional<os::LineClient> pipe_;
  std::deque<std::weak_ptr<Exchange>> waiting_;
  std::shared_ptr<Exchange> sent_;
  int frames_unanswered_ = 0;
  std::int64_t last_id_ = 0;
};

}  // namespace modproof::host
