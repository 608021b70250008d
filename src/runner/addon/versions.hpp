#pragma once

#include <string>

namespace modproof {

// `wanted` is comparisons such as ">=1.2, <2", "^1.2" or "=1.2.3"; a bare version means that one or later.
bool version_satisfies(const std::string& version, const std::string& wanted);

// The same for a range as Cargo writes it, where "1.2" is "^1.2", and a part that is left out is any.
std::string comparisons_of_semver(const std::string& range);

}  // namespace modproof
