#pragma once

#include <string>
#include <string_view>

#include "os/calendar.hpp"

namespace modproof {

// Text that is safe in a terminal and in XML: valid UTF-8, without escape sequences or control characters other
// than newline and tab.
std::string printable(std::string_view text);

// The same, for a name or a cell: on one line.
std::string one_line(std::string_view text);
// The same, for XML or HTML: as the content of an element, or of an attribute in quotes.
std::string markup_text(std::string_view text);

std::string to_base64(std::string_view bytes);

}  // namespace modproof
