#include "runner/session/client.hpp"

#include "os/system.hpp"
#include "protocol/ticket.hpp"

namespace modproof {

Reply Client::send(Request request) {
  request.id = ++last_id_;
  return send_line(request.to_line(), request.timeout_s);
}

Reply Client::send_and_follow(const Request& request) {
  const double deadline_ms = os::waking_ms() + request.timeout_s * 1000;
  Reply reply = send(request);
  const auto poll = result_command(request.command, reply.result);
  if (!poll) return reply;
  const Json seq = reply.result["seq"];
  // A plain command's answer may look like a ticket of ours, but its result would not name it.
  if (!reply.result.contains("poll")) {
    const Json first = send(*poll, {seq}).result;
    if (!first.is_object() || first.value("action", Json()) != request.command) return reply;
  }
  while ((reply = send(*poll, {seq})).ok && reply.result["done"] != true) {
    if (os::waking_ms() > deadline_ms) {
      send(action_prefix(request.command) + ".cancel");
      throw NoAnswer("{} was not done in {} s, and is given up", request.command, request.timeout_s);
    }
    send("wait-frames");
  }
  if (const auto failure = reply.ok ? failure_in(request.command, reply.result) : std::nullopt)
    return {false, nullptr, *failure};
  return reply;
}

Reply Client::send_line(const std::string& line, double timeout_s) {
  // The host answers for an expired request itself, so give that answer time to come.
  constexpr double grace_s = 2;
  const double deadline_ms = os::waking_ms() + (timeout_s + grace_s) * 1000;
  line_.send(line);
  while (os::waking_ms() < deadline_ms) {
    if (os::interrupted()) throw Interrupted();
    const std::optional<std::string> received = line_.receive(50);
    if (!received) continue;
    Json reply = Json::parse(*received, nullptr, false);
    if (!reply.is_object()) throw Error("the answer is not one of a test host: {}", received->substr(0, 200));
    // The answer to a request that was given up may still come.
    if (reply["id"].is_number() && reply["id"] != last_id_) continue;
    return {reply["ok"] == true, std::move(reply["result"]),
            reply["error"].is_null() ? "" : display(reply["error"])};
  }
  throw NoAnswer("the game did not answer within {} s", timeout_s);
}

}  // namespace modproof
