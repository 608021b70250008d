#pragma once

#include "protocol/json.hpp"

namespace modproof::cli {

// A result for a person: a list of objects as a table, and what is too long for a line as one line an item or key.
std::string lay_out(const Json& result);

}  // namespace modproof::cli
