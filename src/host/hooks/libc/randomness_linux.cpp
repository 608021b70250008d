#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdarg>
#include <span>

#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/randomness.hpp"

namespace modproof::host::hooks {
namespace {

MODPROOF_PER_THREAD bool is_making_lua_state = false;

}  // namespace

// The linker gives it the name of std::random_device::_M_getval, which our own C++ runtime defines too.
MODPROOF_HOOK unsigned modproof_random_device_value(void* device) {
  if (is_randomness_seeded()) return static_cast<unsigned>(draw_by_seed());
  return original<unsigned(void*)>("_ZNSt13random_device9_M_getvalEv")(device);
}

MODPROOF_HOOK void* luaL_newstate() {  // NOLINT(readability-identifier-naming)
  is_making_lua_state = is_randomness_seeded();
  void* state = original<void*()>("luaL_newstate")();
  is_making_lua_state = false;
  return state;
}

// LuaJIT asks the kernel by number. A system call has six arguments at most, all passed as words.
MODPROOF_HOOK long syscall(long number, ...) noexcept {  // NOLINT(cert-dcl50-cpp)
  static auto* const real = original<long(long, ...)>("syscall");
  std::array<long, 6> words{};
  va_list list;
  va_start(list, number);
  for (long& word : words) word = va_arg(list, long);
  va_end(list);
  if (number != SYS_getrandom || !is_making_lua_state) {
    return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
  }
  for (char& byte : std::span(reinterpret_cast<char*>(words[0]), static_cast<std::size_t>(words[1]))) {
    byte = static_cast<char>(draw_by_seed());
  }
  return words[1];
}

}  // namespace modproof::host::hooks
