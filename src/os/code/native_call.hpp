// Calls to, and traps on, functions of the game whose signatures are known only at run time.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace modproof::os {

// An integer or a pointer, or else a floating-point number. A float lies in the low half of the word.
struct Argument {
  std::uint64_t word = 0;
  bool is_floating = false;
};
// At most 6 of the first kind, and 8 of the second.
using Arguments = std::vector<Argument>;

// `Result` is std::uint64_t for integers and pointers, float, double or std::string.
template <class Result>
Result call_native(std::uintptr_t function, const Arguments& arguments);

// While it lives, `observer` is told of each call of the function that the constructing thread makes.
// `kinds` is what the function takes.
class CallTrap {
 public:
  CallTrap(std::uintptr_t function, Arguments kinds, std::function<void(const Arguments&)> observer);
  CallTrap(const CallTrap&) = delete;
  CallTrap& operator=(const CallTrap&) = delete;
  ~CallTrap();

 private:
  std::uintptr_t function_;
};

}  // namespace modproof::os
