#include "host/hooks/clock.hpp"

#include <atomic>
#include <utility>

#include "host/hooks/frame.hpp"
#include "host/hooks/per_thread.hpp"

namespace modproof::host::hooks {
namespace {

constexpr std::int64_t second = 1'000'000'000;

// A frame's first sleeps pace it, and are skipped. More of them are a wait for another thread, and are real.
// None moves the clock, as their number differs from run to run, until a frame has slept so long that it must
// be waiting for the clock itself.
constexpr int skipped_sleeps = 2;
constexpr std::int64_t longest_sleep_on_a_still_clock = 10 * second;

// A script may work "for 2 ms". Once a frame has asked this often, each further look at the clock takes a
// microsecond.
constexpr int reads_of_a_still_clock = 5000;

MODPROOF_PER_THREAD bool is_virtual = false;
std::atomic<std::int64_t> start_date = 0;
std::atomic<std::int64_t> elapsed = 0;
std::atomic<int> reads_this_frame = 0;
int sleeps_this_frame = 0;
std::int64_t slept_this_frame = 0;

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
  if (needs_creeping_clock() && ++reads_this_frame > reads_of_a_still_clock) elapsed += 1000;
  return elapsed;
}

void advance_clock(std::int64_t nanoseconds) {
  elapsed += nanoseconds;
  sleeps_this_frame = 0;
  slept_this_frame = 0;
  reads_this_frame = 0;
}

bool must_really_sleep(std::int64_t nanoseconds) {
  if (notice_sleep(nanoseconds) && is_virtual) return false;
  if (!is_virtual || !is_game_thread()) return true;
  if (++sleeps_this_frame <= skipped_sleeps) return false;
  slept_this_frame += nanoseconds;
  if (slept_this_frame > longest_sleep_on_a_still_clock) elapsed += nanoseconds;
  return true;
}

RealTime::RealTime() : was_virtual_(std::exchange(is_virtual, false)) {}

RealTime::~RealTime() { is_virtual = was_virtual_; }

}  // namespace modproof::host::hooks
