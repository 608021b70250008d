#include "host/hooks/clock.hpp"
#include "host/hooks/frame.hpp"
#include "host/hooks/windows/imports_windows.hpp"

namespace modproof::host::hooks {
namespace {

constexpr std::int64_t second = 1'000'000'000;
constexpr std::int64_t millisecond = 1'000'000;
constexpr std::int64_t tick = 100;  // the unit of dates and timers
constexpr std::int64_t from_1601_to_1970_s = 11'644'473'600;

std::int64_t uptime() { return virtual_uptime_at_start_s * second + look_at_virtual_clock(); }

BOOL WINAPI query_performance_counter(LARGE_INTEGER* count) {
  notice_clock_reader(__builtin_return_address(0));
  if (!has_virtual_time()) return QueryPerformanceCounter(count);
  QueryPerformanceFrequency(count);
  const std::int64_t now = uptime();
  count->QuadPart = now / second * count->QuadPart + now % second * count->QuadPart / second;
  return TRUE;
}

// `Variant` tells apart those of one type.
template <class Count, int Variant>
Count WINAPI count_milliseconds() {
  notice_clock_reader(__builtin_return_address(0));
  return has_virtual_time() ? static_cast<Count>(uptime() / millisecond)
                            : real<count_milliseconds<Count, Variant>>();
}

FILETIME virtual_date() {
  const auto ticks = static_cast<ULONGLONG>((from_1601_to_1970_s + virtual_start_date_s()) * (second / tick) +
                                            look_at_virtual_clock() / tick);
  return {static_cast<DWORD>(ticks), static_cast<DWORD>(ticks >> 32)};
}

template <int Variant>
void WINAPI get_date(FILETIME* date) {
  notice_clock_reader(__builtin_return_address(0));
  if (!has_virtual_time()) return real<get_date<Variant>>(date);
  *date = virtual_date();
}

// The virtual clock has no time zone.
template <int Variant>
void WINAPI get_calendar_date(SYSTEMTIME* date) {
  if (!has_virtual_time()) return real<get_calendar_date<Variant>>(date);
  const FILETIME now = virtual_date();
  FileTimeToSystemTime(&now, date);
}

DWORD real_length(DWORD milliseconds) {
  return milliseconds == 0 || milliseconds == INFINITE || must_really_sleep(milliseconds * millisecond)
             ? milliseconds
             : 0;
}

void WINAPI sleep(DWORD milliseconds) {
  if (const DWORD length = real_length(milliseconds); length == milliseconds) Sleep(length);
}

DWORD WINAPI sleep_alertably(DWORD milliseconds, BOOL is_alertable) {
  return SleepEx(real_length(milliseconds), is_alertable);
}

// A timer that is due once, after some time, is how a game sleeps for less than a tick of the system.
template <class... Rest>
BOOL WINAPI set_timer(HANDLE timer, const LARGE_INTEGER* due, LONG period, PTIMERAPCROUTINE routine, Rest... rest) {
  constexpr LARGE_INTEGER at_once{.QuadPart = -1};
  const bool is_sleep = due->QuadPart < 0 && due->QuadPart > -second / tick && period == 0 && routine == nullptr;
  return real<set_timer<Rest...>>(timer, is_sleep && !must_really_sleep(-due->QuadPart * tick) ? &at_once : due,
                                  period, routine, rest...);
}

}  // namespace

Hooks clock_hooks() {
  return {hook<query_performance_counter>("QueryPerformanceCounter"),
          hook<count_milliseconds<DWORD, 0>>("GetTickCount"),
          hook<count_milliseconds<DWORD, 1>>("timeGetTime"),
          hook<count_milliseconds<ULONGLONG, 0>>("GetTickCount64"),
          hook<get_date<0>>("GetSystemTimeAsFileTime"),
          hook<get_date<1>>("GetSystemTimePreciseAsFileTime"),
          hook<get_calendar_date<0>>("GetSystemTime"),
          hook<get_calendar_date<1>>("GetLocalTime"),
          hook<sleep>("Sleep"),
          hook<sleep_alertably>("SleepEx"),
          hook<set_timer<void*, BOOL>>("SetWaitableTimer"),
          hook<set_timer<void*, void*, ULONG>>("SetWaitableTimerEx")};
}

}  // namespace modproof::host::hooks
