// The C library's ways to write a time.
#pragma once

#include <ctime>

#include "host/hooks/clock.hpp"
#include "host/hooks/threads.hpp"

namespace modproof::host::hooks {

constexpr std::int64_t ns_per_second = 1'000'000'000;
constexpr std::int64_t ns_per_ms = 1'000'000;

inline std::int64_t to_ns(const timespec& time) {
  return time.tv_sec >= never / ns_per_second / 2 ? never / 2 : time.tv_sec * ns_per_second + time.tv_nsec;
}

inline timespec to_timespec(std::int64_t ns) { return {ns / ns_per_second, ns % ns_per_second}; }

// On the virtual clock. Its size tells a date from an uptime, as a condition does not say which clock it has.
std::int64_t deadline_of(const timespec& moment);
// How long it is until then, on the real clock.
std::int64_t real_time_until(const timespec& moment);

}  // namespace modproof::host::hooks
