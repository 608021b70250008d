#include <sched.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>

#include "host/hooks/clock.hpp"
#include "host/hooks/frame.hpp"
#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/libc/thread_linux.hpp"
#include "host/hooks/libc/time_linux.hpp"

namespace modproof::host::hooks {
namespace {

constexpr std::int64_t second = 1'000'000'000;
constexpr std::int64_t uptime_at_start = virtual_uptime_at_start_s * second;

constexpr std::int64_t first_second_of_dates = 1'000'000'000;
// Of a worker that only wants to let others run. With less, a loop of those would take very long to pass a frame.
constexpr std::int64_t shortest_sleep_ns = ns_per_ms / 2;

bool is_date(clockid_t clock) { return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE; }

bool is_uptime(clockid_t clock) {
  return clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW || clock == CLOCK_MONOTONIC_COARSE ||
         clock == CLOCK_BOOTTIME;
}

int read_clock(clockid_t clock, timespec* now) {
  auto* const real = MODPROOF_ONCE(original<int(clockid_t, timespec*)>("clock_gettime"));
  if (!has_virtual_time() || !(is_date(clock) || is_uptime(clock))) return real(clock, now);
  // A script's thread that watches the clock would run ahead of the game.
  if (this_thread != nullptr && this_thread->is_of_script) notice_poll(*this_thread, ns_per_ms);
  const std::int64_t time =
      look_at_virtual_clock() + (is_date(clock) ? virtual_start_date_s() * second : uptime_at_start);
  *now = {time / second, time % second};
  return 0;
}

int sleep_for(const void* caller, const timespec& duration, timespec* remaining) {
  auto* const real = MODPROOF_ONCE(original<int(const timespec*, timespec*)>("nanosleep"));
  const std::int64_t length = to_ns(duration);
  if (is_in_host(caller)) return real(&duration, remaining);
  if (is_game_thread()) return must_really_sleep(length) ? real(&duration, remaining) : 0;
  if (waits_in_turn(true))
    return wait_until([] { return false; }, virtual_clock_ns() + std::max(length, shortest_sleep_ns)), 0;
  const FreeWait wait(length);
  return real(&duration, remaining);
}

bool is_a_date(const timespec& moment) { return moment.tv_sec > first_second_of_dates; }

}  // namespace

std::int64_t deadline_of(const timespec& moment) {
  return to_ns(moment) - (is_a_date(moment) ? virtual_start_date_s() * second : uptime_at_start);
}

std::int64_t real_time_until(const timespec& moment) {
  timespec now{};
  read_clock(is_a_date(moment) ? CLOCK_REALTIME : CLOCK_MONOTONIC, &now);
  return to_ns(moment) - to_ns(now);
}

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
  return sleep_for(__builtin_return_address(0), *duration, remaining);
}

MODPROOF_HOOK int usleep(useconds_t microseconds) {
  const timespec duration{microseconds / 1'000'000, static_cast<long>(microseconds % 1'000'000) * 1000};
  return sleep_for(__builtin_return_address(0), duration, nullptr);
}

MODPROOF_HOOK unsigned sleep(unsigned seconds) {
  timespec left{};
  return sleep_for(__builtin_return_address(0), {seconds, 0}, &left) == 0 ? 0 : static_cast<unsigned>(left.tv_sec);
}

MODPROOF_HOOK int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* remaining) {
  timespec now{};
  if ((flags & TIMER_ABSTIME) != 0 && read_clock(clock, &now) != 0) return EINVAL;
  const timespec duration = to_timespec(std::max<std::int64_t>(to_ns(*time) - to_ns(now), 0));
  return sleep_for(__builtin_return_address(0), duration, (flags & TIMER_ABSTIME) != 0 ? nullptr : remaining) == 0
             ? 0
             : errno;
}

MODPROOF_HOOK int sched_yield() noexcept {
  auto* const real = MODPROOF_ONCE(original<int()>("sched_yield"));
  const bool is_worker = this_thread != nullptr && this_thread->role == Thread::Role::worker;
  if (is_worker) return sleep_for(__builtin_return_address(0), {}, nullptr);
  if (is_game_thread() && has_virtual_time() && give_turns(Workers::all)) return 0;
  return real();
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
