#pragma once

#include <map>
#include <string>

namespace modproof {

// `{name}` in a pack's text. A key of the environment that a test leaves out, `{env.key}`, is empty.
using Placeholders = std::map<std::string, std::string>;
std::string expand(const std::string& text, const Placeholders& placeholders);

}  // namespace modproof
