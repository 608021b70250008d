#include "host/foreign/foreign_link.hpp"

#include "host/hooks/foreign_host.hpp"

namespace modproof::host {

void ForeignLink::open(const std::string& endpoint) { pipe_.emplace(endpoint); }

Task<Json> ForeignLink::ask(std::string command, std::vector<Json> args, Json as) {
  // Its deadline is in real time, during which a test may hold the game.
  constexpr double longest_timeout_s = 600;
  const auto exchange = std::make_shared<Exchange>();
  exchange->request = {++last_id_, std::move(command), std::move(args), std::move(as), longest_timeout_s};
  waiting_.push_back(exchange);
  send_next();
  while (exchange->reply.is_null()) co_await next_frame;
  Json& reply = exchange->reply;
  if (reply["ok"] == true) co_return std::move(reply["result"]);
  const std::string error = display(reply["error"]);
  throw CommandError(error.starts_with("unknown command") ? Cause::invalid : Cause::failed, error);
}

void ForeignLink::send_next() {
  while (!sent_ && !waiting_.empty()) {
    sent_ = waiting_.front().lock();
    waiting_.pop_front();
    frames_unanswered_ = 0;
    try {
      if (sent_ && !pipe_) throw os::Disconnected("its connection is lost");
      if (sent_) hooks::until_request_is_queued([&] { pipe_->send(sent_->request.to_line()); });
    } catch (const os::Disconnected& lost) {
      give_up(lost.what());
    }
  }
}

// The answer comes through another thread. The game stands still for it, so that it comes in the same frame in
// every run.
void ForeignLink::take_reply(bool must_answer) {
  constexpr int patience_ms = 2000;
  constexpr int patience_frames = 10;
  const std::optional<std::string> line = pipe_->receive(must_answer ? patience_ms : 0);
  if (!line) {
    if (must_answer && ++frames_unanswered_ == patience_frames) give_up("it has not answered, though frames pass");
    return;
  }
  Json reply = Json::parse(*line, nullptr, false);
  if (!reply.is_object()) return give_up("its answer is no JSON object");
  std::exchange(sent_, nullptr)->reply = std::move(reply);
}

void ForeignLink::give_up(const std::string& reason) {
  pipe_.reset();
  std::exchange(sent_, nullptr)->reply = {{"error", "the game's own test host cannot be asked: " + reason}};
}

void ForeignLink::run_frame(bool must_answer) {
  try {
    if (sent_) take_reply(must_answer);
  } catch (const os::Disconnected& lost) {
    give_up(lost.what());
  }
  send_next();
}

}  // namespace modproof::host
