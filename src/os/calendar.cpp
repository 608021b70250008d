#include "os/calendar.hpp"

#include <fmt/chrono.h>

#include <cmath>
#include <ctime>

namespace modproof {

std::string format_duration(double ms) {
  if (ms < 999.5) return fmt::format("{:.0f} ms", ms);
  if (ms < 59'950) return fmt::format("{:.1f} s", ms / 1000);
  const long seconds = std::lround(ms / 1000);
  return fmt::format("{} m {} s", seconds / 60, seconds % 60);
}

std::string local_time(const char* format) {
  return fmt::format(fmt::runtime(fmt::format("{{:{}}}", format)), fmt::localtime(std::time(nullptr)));
}

std::string utc_timestamp() { return fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", fmt::gmtime(std::time(nullptr))); }

}  // namespace modproof
