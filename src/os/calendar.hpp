// Times and durations as text.
#pragma once

#include <string>

namespace modproof {

// "40 ms", "1.2 s", "1 m 52 s"
std::string format_duration(double ms);

// The time now, by strftime.
std::string local_time(const char* format);
std::string utc_timestamp();

}  // namespace modproof
