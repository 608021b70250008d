#include "runner/run/host_link.hpp"

#include "os/code/symbols.hpp"
#include "os/system.hpp"
#include "runner/session/client.hpp"
#include "steps/internal.hpp"

namespace modproof {

void HostLink::watch_log() const {
  if (log_.size() - log_start_ > max_log_bytes) {
    throw Misbehaved(fmt::format("the game logged more than the limit of {} MiB", max_log_bytes >> 20), {});
  }
}

Names HostLink::find_hung_thread() {
  constexpr int patience_ms = 10'000;  // a Windows host reads the symbols itself
  line_.send(Request{internal::where, internal::where}.to_line());
  while (const std::optional<std::string> line = line_.receive(patience_ms)) {
    const Json reply = Json::parse(*line);
    if (reply["id"] == internal::where) return os::symbolise(reply.value("result", Names()));
  }
  return {};
}

Json HostLink::request(const std::string& command, std::vector<Json> args) {
  send(command, std::move(args));
  return await_answer();
}

void HostLink::send(const std::string& command, std::vector<Json> args) {
  line_.send(Request{command, command, std::move(args)}.to_line());
}

Json HostLink::await_answer() {
  constexpr int pulse_interval_ms = 50;
  double last_progress_ms = os::waking_ms();
  Json last_frame;
  bool awaits_pulse = false;
  while (true) {
    if (os::interrupted()) throw Interrupted();
    const std::optional<std::string> line = line_.receive(pulse_interval_ms);
    watch_log();
    if (!line) {
      if (os::waking_ms() - last_progress_ms > hang_timeout_ms_) {
        throw Misbehaved(fmt::format("the game hung: no frame for {:g} s", hang_timeout_ms_ / 1000),
                         find_hung_thread());
      }
      if (!std::exchange(awaits_pulse, true)) line_.send(Request{internal::pulse, internal::pulse}.to_line());
      continue;
    }
    Json reply = Json::parse(*line);
    if (reply["id"] != internal::pulse) {
      if (reply["ok"] != true) throw Error(display(reply["error"]));
      return std::move(reply["result"]);
    }
    awaits_pulse = false;
    if (std::exchange(last_frame, reply["result"]) != reply["result"]) last_progress_ms = os::waking_ms();
  }
}

}  // namespace modproof
