#include <sys/mman.h>
#include <ucontext.h>

#include <array>
#include <bit>
#include <csignal>
#include <map>

#include "os/code/native_call.hpp"
#include "os/descriptor_linux.hpp"

namespace modproof::os {

// Integer and floating-point arguments fill separate registers, so one prototype serves every signature.
template <class Result>
Result call_native(std::uintptr_t function, const Arguments& arguments) {
  using Word = std::uint64_t;
  using Function = Result (*)(Word, Word, Word, Word, Word, Word, double, double, double, double, double, double,
                              double, double);
  std::array<Word, 6> i{};
  std::array<double, 8> f{};
  std::size_t integers = 0;
  std::size_t floats = 0;
  for (const auto& [word, is_floating] : arguments) {
    if (is_floating) f.at(floats++) = std::bit_cast<double>(word);
    if (!is_floating) i.at(integers++) = word;
  }
  return reinterpret_cast<Function>(function)(i[0], i[1], i[2], i[3], i[4], i[5], f[0], f[1], f[2], f[3], f[4],
                                              f[5], f[6], f[7]);
}

template std::uint64_t call_native(std::uintptr_t, const Arguments&);
template float call_native(std::uintptr_t, const Arguments&);
template double call_native(std::uintptr_t, const Arguments&);
template std::string call_native(std::uintptr_t, const Arguments&);

#ifdef __x86_64__
namespace {

// A breakpoint needs no knowledge of the instructions under it: the handler puts the first byte back, lets the
// processor take one step, and sets the breakpoint again.
constexpr unsigned char breakpoint = 0xcc;
constexpr greg_t single_step = 0x100;

struct Trap {
  unsigned char first_byte;
  Arguments kinds;
  std::function<void(const Arguments&)> observer;
  pthread_t thread;
};

std::map<std::uintptr_t, Trap>& traps() {
  static auto* all = new std::map<std::uintptr_t, Trap>;  // the game runs on after static destructors
  return *all;
}

[[gnu::tls_model("initial-exec")]] thread_local std::uintptr_t stepping_over = 0;

volatile unsigned char& code_at(std::uintptr_t address) { return *reinterpret_cast<unsigned char*>(address); }

Arguments arguments_in(const mcontext_t& machine, Arguments arguments) {
  const std::array registers{REG_RDI, REG_RSI, REG_RDX, REG_RCX, REG_R8, REG_R9};
  std::size_t integers = 0;
  std::size_t floats = 0;
  for (auto& [word, is_floating] : arguments) {
    if (is_floating) std::memcpy(&word, &machine.fpregs->_xmm[floats++], sizeof word);
    if (!is_floating) word = static_cast<std::uint64_t>(machine.gregs[registers.at(integers++)]);
  }
  return arguments;
}

void on_trap(int number, siginfo_t* /*info*/, void* context) {
  mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
  if (stepping_over != 0) {
    code_at(std::exchange(stepping_over, 0)) = breakpoint;
    machine.gregs[REG_EFL] &= ~single_step;
    return;
  }
  const auto found = traps().find(static_cast<std::uintptr_t>(machine.gregs[REG_RIP] - 1));
  if (found == traps().end()) {
    std::signal(number, SIG_DFL);
    std::raise(number);
    return;
  }
  const auto& [function, trap] = *found;
  if (pthread_equal(trap.thread, pthread_self()) != 0) trap.observer(arguments_in(machine, trap.kinds));
  code_at(function) = trap.first_byte;
  stepping_over = function;
  --machine.gregs[REG_RIP];
  machine.gregs[REG_EFL] |= single_step;
}

}  // namespace

CallTrap::CallTrap(std::uintptr_t function, Arguments kinds, std::function<void(const Arguments&)> observer)
    : function_(function) {
  if (traps().contains(function)) throw Error("that function is already watched under another name");
  const auto page_size = static_cast<std::uintptr_t>(getpagesize());
  if (mprotect(reinterpret_cast<void*>(function - function % page_size), page_size,
               PROT_READ | PROT_WRITE | PROT_EXEC) != 0) {
    throw system_error("cannot set a breakpoint");
  }
  struct sigaction action{};
  action.sa_sigaction = on_trap;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  sigaction(SIGTRAP, &action, nullptr);
  traps()[function] = {code_at(function), std::move(kinds), std::move(observer), pthread_self()};
  code_at(function) = breakpoint;
}

CallTrap::~CallTrap() { code_at(function_) = traps().extract(function_).mapped().first_byte; }

#else

CallTrap::CallTrap(std::uintptr_t function, Arguments, std::function<void(const Arguments&)>)
    : function_(function) {
  throw Error("native functions can be watched on x86-64 only");
}

CallTrap::~CallTrap() = default;

#endif

}  // namespace modproof::os
