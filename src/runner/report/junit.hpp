#pragma once

#include <string>

#include "runner/report/report.hpp"

namespace modproof {

// In the form that Jenkins' junit-10.xsd allows, which the other readers take too.
// `folder` holds the report's frames.
std::string to_junit(const Report& report, const fs::path& folder);

}  // namespace modproof
