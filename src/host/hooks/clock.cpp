#include "host/hooks/clock.hpp"

#include <atomic>
#include <utility>

#include "host/hooks/frame.hpp"
#include "host/hooks/per_thread.hpp"

namespace modproof::host::hooks {
namespace {

constexpr std::int64_t second = 1'000'000'000;

// A script may work "for 2 ms", and a loop may watch the clock until a frame is due. Once a thread has asked this
// often without a wait, each further look takes a microsecond.
constexpr int reads_of_a_still_clock = 5000;

MODPROOF_PER_THREAD bool is_virtual = false;
MODPROOF_PER_THREAD int reads = 0;
std::atomic<std::int64_t> start_date = 0;
std::atomic<std::int64_t> elapsed = 0;

}  // namespace

void start_virtual_clock(std::int64_t date_s, std::int64_t elapsed_ns) {
  elapsed = elapsed_ns;
  start_date = date_s;
  is_virtual = true;
}

void share_virtual_clock() { is_virtual = true; }

bool has_virtual_time() { return is_virtual; }

std::int64_t virtual_start_date_s() { return start_date; }

std::int64_t virtual_clock_ns() { return elapsed; }

std::int64_t virtual_nanoseconds() { return start_date * second + elapsed; }

std::int64_t look_at_virtual_clock() {
  if (reads <= reads_of_a_still_clock) {
    ++reads;
  } else if (notice_watched_clock()) {
    elapsed += 1000;
  }
  return elapsed;
}

void move_clock_to(std::int64_t elapsed_ns) {
  if (elapsed_ns > elapsed) elapsed = elapsed_ns;
}

void forget_clock_reads() { reads = 0; }

RealTime::RealTime() : was_virtual_(std::exchange(is_virtual, false)) {}

RealTime::~RealTime() { is_virtual = was_virtual_; }

}  // namespace modproof::host::hooks
