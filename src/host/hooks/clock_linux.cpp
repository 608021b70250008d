#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <ctime>
#include <utility>

#include "host/hooks/clock.hpp"
#include "host/hooks/frame.hpp"
#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/turns_linux.hpp"

namespace modproof::host::hooks {
namespace {

constexpr std::int64_t second = 1'000'000'000;
constexpr std::int64_t uptime_at_start = 1000 * second;

// A frame's first sleeps pace it, and are skipped. More of them are a wait for another thread, and are real.
// None moves the clock, as their number differs from run to run, until a frame has slept so long that it must
// be waiting for the clock itself.
constexpr int skipped_sleeps = 2;
constexpr std::int64_t longest_sleep_on_a_still_clock = 10 * second;

MODPROOF_PER_THREAD bool has_virtual_time = false;
std::atomic<std::int64_t> start_date = 0;
std::atomic<std::int64_t> elapsed = 0;
// A script may work "for 2 ms". Once a frame has asked this often, each further look at the clock takes a
// microsecond.
constexpr int reads_of_a_still_clock = 5000;
std::atomic<int> reads_this_frame = 0;
int sleeps_this_frame = 0;
std::int64_t slept_this_frame = 0;

bool is_date(clockid_t clock) { return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE; }

bool is_uptime(clockid_t clock) {
  return clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW || clock == CLOCK_MONOTONIC_COARSE ||
         clock == CLOCK_BOOTTIME;
}

int read_clock(clockid_t clock, timespec* now) {
  static auto* const real = original<int(clockid_t, timespec*)>("clock_gettime");
  if (!has_virtual_time || !(is_date(clock) || is_uptime(clock))) return real(clock, now);
  if (needs_creeping_clock() && ++reads_this_frame > reads_of_a_still_clock) elapsed += 1000;
  const std::int64_t time = elapsed + (is_date(clock) ? start_date * second : uptime_at_start);
  *now = {time / second, time % second};
  return 0;
}

int sleep_for(const timespec* duration, timespec* remaining) {
  static auto* const real = original<int(const timespec*, timespec*)>("nanosleep");
  const std::int64_t length = duration->tv_sec * second + duration->tv_nsec;
  if (sleep_in_turn(length) || (notice_sleep(length) && has_virtual_time)) return 0;
  if (has_virtual_time && is_game_thread()) {
    if (++sleeps_this_frame <= skipped_sleeps) return 0;
    slept_this_frame += length;
    if (slept_this_frame > longest_sleep_on_a_still_clock) elapsed += length;
  }
  return real(duration, remaining);
}

}  // namespace

void start_virtual_clock(std::int64_t date_s) {
  start_date = date_s;
  has_virtual_time = true;
}

void share_virtual_clock() { has_virtual_time = true; }

std::int64_t virtual_nanoseconds() { return start_date * second + elapsed; }

void advance_clock(std::int64_t nanoseconds) {
  elapsed += nanoseconds;
  sleeps_this_frame = 0;
  slept_this_frame = 0;
  reads_this_frame = 0;
}

RealTime::RealTime() : was_virtual_(std::exchange(has_virtual_time, false)) {}

RealTime::~RealTime() { has_virtual_time = was_virtual_; }

MODPROOF_HOOK int clock_gettime(clockid_t clock, timespec* now) noexcept {
  notice_clock_reader(__builtin_return_address(0));
  return read_clock(clock, now);
}

MODPROOF_HOOK int gettimeofday(timeval* now, void* /*zone*/) noexcept {
  notice_clock_reader(__builtin_return_address(0));
  timespec exact{};
  read_clock(CLOCK_REALTIME, &exact);
  *now = {exact.tv_sec, exact.tv_nsec / 1000};
  return 0;
}

MODPROOF_HOOK time_t time(time_t* result) noexcept {
  timespec now{start_date + elapsed / second, 0};
  if (start_date == 0) read_clock(CLOCK_REALTIME, &now);
  if (result != nullptr) *result = now.tv_sec;
  return now.tv_sec;
}

// Scripts use the processor's time as a clock too.
MODPROOF_HOOK clock_t clock() noexcept {
  timespec now{};
  read_clock(has_virtual_time ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID, &now);
  return (now.tv_sec * second + now.tv_nsec - (has_virtual_time ? uptime_at_start : 0)) / (second / CLOCKS_PER_SEC);
}

MODPROOF_HOOK int timespec_get(timespec* now, int base) noexcept {
  return base == TIME_UTC && read_clock(CLOCK_REALTIME, now) == 0 ? base : 0;
}

MODPROOF_HOOK int nanosleep(const timespec* duration, timespec* remaining) {
  return sleep_for(duration, remaining);
}

MODPROOF_HOOK int usleep(useconds_t microseconds) {
  const timespec duration{microseconds / 1'000'000, static_cast<long>(microseconds % 1'000'000) * 1000};
  return sleep_for(&duration, nullptr);
}

// std::chrono's clocks. Seen from clock_gettime, their caller would be the C++ library and not the game. Both
// are defined, so that the linker takes neither from the static library.
MODPROOF_HOOK std::int64_t steady_now() noexcept __asm__("_ZNSt6chrono3_V212steady_clock3nowEv");
extern "C" std::int64_t system_now() noexcept __asm__("_ZNSt6chrono3_V212system_clock3nowEv");

std::int64_t steady_now() noexcept {
  notice_clock_reader(__builtin_return_address(0));
  timespec now{};
  read_clock(CLOCK_MONOTONIC, &now);
  return now.tv_sec * second + now.tv_nsec;
}

std::int64_t system_now() noexcept {
  timespec now{};
  read_clock(CLOCK_REALTIME, &now);
  return now.tv_sec * second + now.tv_nsec;
}

}  // namespace modproof::host::hooks
