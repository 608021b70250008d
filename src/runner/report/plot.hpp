#pragma once

#include "steps/check.hpp"

namespace modproof {

// A series over game time as SVG, with a line for each of the bounds. Empty if it has no number.
std::string to_plot(const Series& series, const std::map<std::string, double>& bounds);

}  // namespace modproof
