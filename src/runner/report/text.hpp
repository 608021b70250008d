#pragma once

#include <string>
#include <string_view>

namespace modproof {

// Text that is safe in a terminal and in XML: valid UTF-8, without escape sequences or control characters other
// than newline and tab.
std::string printable(std::string_view text);

// "40 ms", "1.2 s", "1 m 52 s"
std::string format_duration(double ms);

// The time now, by strftime.
std::string local_time(const char* format);
std::string utc_timestamp();

}  // namespace modproof
