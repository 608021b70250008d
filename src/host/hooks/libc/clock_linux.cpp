#include <sys/time.h>
#include <unistd.h>

#include <ctime>

#include "host/hooks/clock.hpp"
#include "host/hooks/frame.hpp"
#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/libc/turns_linux.hpp"

namespace modproof::host::hooks {
namespace {

constexpr std::int64_t second = 1'000'000'000;
constexpr std::int64_t uptime_at_start = virtual_uptime_at_start_s * second;

bool is_date(clockid_t clock) { return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE; }

bool is_uptime(clockid_t clock) {
  return clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW || clock == CLOCK_MONOTONIC_COARSE ||
         clock == CLOCK_BOOTTIME;
}

int read_clock(clockid_t clock, timespec* now) {
  static auto* const real = original<int(clockid_t, timespec*)>("clock_gettime");
  if (!has_virtual_time() || !(is_date(clock) || is_uptime(clock))) return real(clock, now);
  const std::int64_t time =
      look_at_virtual_clock() + (is_date(clock) ? virtual_start_date_s() * second : uptime_at_start);
  *now = {time / second, time % second};
  return 0;
}

int sleep_for(const timespec* duration, timespec* remaining) {
  static auto* const real = original<int(const timespec*, timespec*)>("nanosleep");
  const std::int64_t length = duration->tv_sec * second + duration->tv_nsec;
  return !sleep_in_turn(length) && must_really_sleep(length) ? real(duration, remaining) : 0;
}

}  // namespace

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
  timespec now{virtual_nanoseconds() / second, 0};
  if (virtual_start_date_s() == 0) read_clock(CLOCK_REALTIME, &now);
  if (result != nullptr) *result = now.tv_sec;
  return now.tv_sec;
}

// Scripts use the processor's time as a clock too.
MODPROOF_HOOK clock_t clock() noexcept {
  timespec now{};
  read_clock(has_virtual_time() ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID, &now);
  return (now.tv_sec * second + now.tv_nsec - (has_virtual_time() ? uptime_at_start : 0)) /
         (second / CLOCKS_PER_SEC);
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
