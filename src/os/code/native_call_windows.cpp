#include <array>
#include <bit>
#include <map>

#include "os/code/native_call.hpp"
#include "os/handle_windows.hpp"

namespace modproof::os {

// An argument's place depends only on its position. A variadic call puts a double in both the integer and the
// floating-point register of that place, so only the first needs its true kind.
template <class Result>
Result call_native(std::uintptr_t function, const Arguments& arguments) {
  std::array<double, 14> words{};
  for (std::size_t i = 0; i < arguments.size(); ++i) words.at(i) = std::bit_cast<double>(arguments[i].word);
  const auto call = [&](double first, auto... rest) {
    if (!arguments.empty() && arguments[0].is_floating)
      return reinterpret_cast<Result (*)(double, ...)>(function)(first, rest...);
    return reinterpret_cast<Result (*)(std::uint64_t, ...)>(function)(std::bit_cast<std::uint64_t>(first), rest...);
  };
  return std::apply(call, words);
}

template std::uint64_t call_native(std::uintptr_t, const Arguments&);
template float call_native(std::uintptr_t, const Arguments&);
template double call_native(std::uintptr_t, const Arguments&);
template std::string call_native(std::uintptr_t, const Arguments&);

namespace {

// As on Linux: a breakpoint, then one step with the first byte back in its place.
constexpr unsigned char breakpoint = 0xcc;
constexpr DWORD single_step = 0x100;

struct Trap {
  unsigned char first_byte;
  Arguments kinds;
  std::function<void(const Arguments&)> observer;
  DWORD thread;
};

auto* const traps = new std::map<std::uintptr_t, Trap>;  // the game runs on after static destructors
thread_local std::uintptr_t stepping_over = 0;

volatile unsigned char& code_at(std::uintptr_t address) { return *reinterpret_cast<unsigned char*>(address); }

Arguments arguments_in(const CONTEXT& machine, Arguments arguments) {
  const std::array integers{machine.Rcx, machine.Rdx, machine.R8, machine.R9};
  const std::array floats{machine.Xmm0.Low, machine.Xmm1.Low, machine.Xmm2.Low, machine.Xmm3.Low};
  const auto* stack = reinterpret_cast<const std::uint64_t*>(machine.Rsp) + 1;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    arguments[i].word = i >= integers.size() ? stack[i] : arguments[i].is_floating ? floats[i] : integers[i];
  }
  return arguments;
}

LONG WINAPI on_trap(EXCEPTION_POINTERS* exception) {
  CONTEXT& machine = *exception->ContextRecord;
  const EXCEPTION_RECORD& record = *exception->ExceptionRecord;
  if (record.ExceptionCode == EXCEPTION_SINGLE_STEP && stepping_over != 0) {
    code_at(std::exchange(stepping_over, 0)) = breakpoint;
    machine.EFlags &= ~single_step;
    return EXCEPTION_CONTINUE_EXECUTION;
  }
  if (record.ExceptionCode != EXCEPTION_BREAKPOINT) return EXCEPTION_CONTINUE_SEARCH;
  const auto found = traps->find(reinterpret_cast<std::uintptr_t>(record.ExceptionAddress));
  if (found == traps->end()) return EXCEPTION_CONTINUE_SEARCH;
  const auto& [function, trap] = *found;
  if (trap.thread == GetCurrentThreadId()) trap.observer(arguments_in(machine, trap.kinds));
  code_at(function) = trap.first_byte;
  machine.Rip = stepping_over = function;
  machine.EFlags |= single_step;
  return EXCEPTION_CONTINUE_EXECUTION;
}

}  // namespace

CallTrap::CallTrap(std::uintptr_t function, Arguments kinds, std::function<void(const Arguments&)> observer)
    : function_(function) {
  if (traps->contains(function)) throw Error("that function is already watched under another name");
  DWORD before = 0;
  if (VirtualProtect(reinterpret_cast<void*>(function), 1, PAGE_EXECUTE_READWRITE, &before) == 0)
    throw system_error("cannot set a breakpoint");
  [[maybe_unused]] static const void* handler = AddVectoredExceptionHandler(TRUE, on_trap);
  (*traps)[function] = {code_at(function), std::move(kinds), std::move(observer), GetCurrentThreadId()};
  code_at(function) = breakpoint;
}

CallTrap::~CallTrap() { code_at(function_) = traps->extract(function_).mapped().first_byte; }

}  // namespace modproof::os
