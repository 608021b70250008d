// Calls to, and traps on, functions of the game whose signatures are known only at run time.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>

namespace modproof::os {

// The arguments of a call: integers and pointers in order, and floating-point numbers in order.
// A float lies in the low half of its word.
struct Arguments {
  std::array<std::uint64_t, 6> integers{};
  std::array<std::uint64_t, 8> floats{};
};

// `Result` is std::uint64_t for integers and pointers, float, double or std::string.
template <class Result>
Result call_native(std::uintptr_t function, const Arguments& arguments);

// While it lives, `observer` is told of each call of the function that the constructing thread makes.
class CallTrap {
 public:
  CallTrap(std::uintptr_t function, std::function<void(const Arguments&)> observer);
  CallTrap(const CallTrap&) = delete;
  CallTrap& operator=(const CallTrap&) = delete;
  ~CallTrap();

 private:
  std::uintptr_t function_;
};

}  // namespace modproof::os
