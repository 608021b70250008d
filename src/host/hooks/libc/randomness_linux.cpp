#include <sys/syscall.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdlib>
#include <map>
#include <span>

#include "host/hooks/clock.hpp"
#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/libc/thread_linux.hpp"
#include "host/hooks/randomness.hpp"

namespace modproof::host::hooks {
namespace {

// A free thread asks at times of its own.
bool draws_by_seed() { return is_randomness_seeded() && has_virtual_time(); }

ssize_t fill_by_seed(void* bytes, std::size_t count) {
  for (char& byte : std::span(static_cast<char*>(bytes), count)) byte = static_cast<char>(draw_by_seed());
  return static_cast<ssize_t>(count);
}

struct Callers {
  std::uint64_t seed = 1;
  std::map<const void*, std::uint64_t> states;
};
Callers& callers() {
  static auto* const all = new Callers;
  return *all;
}

std::uint64_t place_in_its_file(const void* address) {
  Dl_info info{};
  dladdr(address, &info);
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(info.dli_fbase);
}

}  // namespace

// The linker gives it the name of std::random_device::_M_getval, which our own C++ runtime defines too.
MODPROOF_HOOK unsigned modproof_random_device_value(void* device) {
  if (is_randomness_seeded()) return static_cast<unsigned>(draw_by_seed());
  return original<unsigned(void*)>("_ZNSt13random_device9_M_getvalEv")(device);
}

MODPROOF_HOOK ssize_t getrandom(void* bytes, std::size_t count, unsigned flags) {
  return syscall(SYS_getrandom, bytes, count, flags);
}

MODPROOF_HOOK int getentropy(void* bytes, std::size_t count) { return getrandom(bytes, count, 0) < 0 ? -1 : 0; }

MODPROOF_HOOK void srand(unsigned seed) noexcept {
  if (does_each_caller_draw() && draws_by_seed()) callers() = {seed};
  original<void(unsigned)>("srand")(seed);
}

MODPROOF_HOOK int rand() noexcept {
  auto* const real = MODPROOF_ONCE(original<int()>("rand"));
  if (!does_each_caller_draw() || !draws_by_seed()) return real();
  const auto [entry, is_new] = callers().states.try_emplace(__builtin_return_address(0));
  if (is_new) entry->second = mixed(callers().seed) ^ mixed(~place_in_its_file(entry->first));
  return static_cast<int>(mixed(entry->second += 0x9e3779b97f4a7c15) & RAND_MAX);
}

// LuaJIT and the C++ library ask the kernel by number. A system call has six arguments at most, all passed as
// words.
MODPROOF_HOOK long syscall(long number, ...) noexcept {  // NOLINT(cert-dcl50-cpp)
  // Without a guard, which would itself wait through this function.
  static constinit std::atomic<long (*)(long, ...)> real = nullptr;
  if (real == nullptr) real = original<long(long, ...)>("syscall");
  std::array<long, 6> words{};
  va_list list;
  va_start(list, number);
  for (long& word : words) word = va_arg(list, long);
  va_end(list);
  if (number == SYS_getrandom && draws_by_seed())
    return fill_by_seed(reinterpret_cast<void*>(words[0]), static_cast<std::size_t>(words[1]));
  if (long result = 0;
      number == SYS_futex && !is_in_host(__builtin_return_address(0)) && wait_for_futex(words, result))
    return result;
  return real.load()(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

}  // namespace modproof::host::hooks
