#pragma once

#include <string>

#include "runner/report/report.hpp"

namespace modproof {

// In the form that Jenkins' junit-10.xsd allows, which the other readers take too.
std::string to_junit(const Report& report);

}  // namespace modproof
