#pragma once

#include <modproof/value.hpp>
#include <sstream>

namespace supertuxkart {

template <class Number>
Number number_within(const modproof::Value& value, int least, int most, const char* unit) {
  const auto number = value.as<Number>();
  if (number >= static_cast<Number>(least) && number <= static_cast<Number>(most)) return number;
  std::ostringstream message;
  message << "expected " << least << " to " << most << ' ' << unit << ", got " << number;
  throw modproof::invalid(message.str());
}

}  // namespace supertuxkart
