#include "runner/session/client.hpp"

#include "os/system.hpp"

namespace modproof {

Reply Client::send(Request request) {
  request.id = ++last_id_;
  return send_line(request.to_line(), request.timeout_s);
}

Reply Client::send_line(const std::string& line, double timeout_s) {
  // The host answers for an expired request itself, so give that answer time to come.
  constexpr double grace_s = 2;
  const double deadline_ms = os::real_ms() + (timeout_s + grace_s) * 1000;
  line_.send(line);
  while (os::real_ms() < deadline_ms) {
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
