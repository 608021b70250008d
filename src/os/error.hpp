#pragma once

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>
#include <utility>

namespace modproof {

namespace fs = std::filesystem;

// A problem whose message is meant for the user, and says what to fix.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : std::runtime_error(message) {}
  template <class First, class... Rest>
  Error(fmt::format_string<First, Rest...> format, First&& first, Rest&&... rest)
      : std::runtime_error(fmt::format(format, std::forward<First>(first), std::forward<Rest>(rest)...)) {}
};

}  // namespace modproof
