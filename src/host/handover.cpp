#include "host/handover.hpp"

#include "host/hooks/clock.hpp"
#include "host/hooks/exit.hpp"
#include "host/hooks/graphics.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"

namespace modproof::host {
namespace {

Host* leaving_host = nullptr;
int leaving_process = 0;  // the game's own children run this code too

fs::path handover_file(const Host& host) { return fs::path(host.config.runtime) / internal::handover_file; }

void hand_over() noexcept {
  if (os::process_id() != leaving_process) return;
  leaving_process = 0;
  try {
    Host& host = *leaving_host;
    host.own_logs.follow(host.timeline.log());
    host.test.lacked |= {.graphics = hooks::has_missed_drawing()};
    const internal::Handover handover{host.test, std::round(host.test_ms() * 1000) / 1000,
                                      hooks::virtual_clock_ns(), host.asks_for_restart};
    os::write_file(handover_file(host), to_marked_text(handover));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the runner misses the file, and says so
  }
}

}  // namespace

void hand_over_at_exit(Host& host) {
  if (std::exchange(leaving_host, &host) == nullptr) hooks::watch_exit(hand_over);
  leaving_process = os::process_id();
}

void take_over(Host& host) {
  auto handover = Json::parse(os::read_file(handover_file(host))).get<internal::Handover>();
  std::ranges::move(host.test.events, std::back_inserter(handover.record.events));
  host.test = std::move(handover.record);
  host.clock = {host.timeline.frame(), hooks::virtual_clock_ns(), handover.game_ms};
}

}  // namespace modproof::host
