#include <execinfo.h>
#include <fcntl.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <span>

#include "os/descriptor_linux.hpp"
#include "os/fault.hpp"
#include "os/image.hpp"
#include "os/process_linux.hpp"

namespace modproof::os {
namespace {

// The first frames of a stack taken in the handler are the handler and the kernel's trampoline.
constexpr int handler_frames = 2;

struct Guard {
  sigjmp_buf resume;
  Guard* outer;
};

[[gnu::tls_model("initial-exec")]] thread_local Guard* innermost_guard = nullptr;

std::array<char, 4096> crash_path{};
std::array<void*, 48> guarded_stack{};
int guarded_depth = 0;

void on_fault(int number, siginfo_t* info, void* /*context*/) {
  const bool sent_from_outside = info->si_code <= 0 && info->si_pid != getpid();
  if (innermost_guard != nullptr && !sent_from_outside) {
    guarded_depth = backtrace(guarded_stack.data(), guarded_stack.size());
    siglongjmp(innermost_guard->resume, number);
  }
  std::array<void*, 48> stack{};
  const int depth = backtrace(stack.data(), stack.size());
  const Descriptor file(open(crash_path.data(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  backtrace_symbols_fd(stack.data() + handler_frames, depth - handler_frames, file.get());
  std::signal(number, SIG_DFL);
  std::raise(number);
}

// From glibc's "/path/game(_ZN1A1fEv+0x1c)[0x55d0]" to "A::f()+0x1c in game".
std::string readable_frame(const std::string& line) {
  const std::size_t open = line.rfind('(');
  const std::size_t plus = line.rfind('+');
  const std::size_t close = line.rfind(')');
  if (close == std::string::npos || open >= plus || plus >= close) return line;
  return fmt::format("{}{} in {}", demangle(line.substr(open + 1, plus - open - 1)),
                     line.substr(plus, close - plus), fs::path(line.substr(0, open)).filename().string());
}

Fault describe_guarded_fault(int number) {
  Fault fault{decode_wait_status(number).signal, {}};
  const int depth = std::max(guarded_depth - handler_frames, 0);
  char** lines = backtrace_symbols(guarded_stack.data() + handler_frames, depth);
  if (lines == nullptr) return fault;
  for (const char* line : std::span(lines, static_cast<std::size_t>(depth))) {
    fault.stack.push_back(readable_frame(line));
  }
  std::free(static_cast<void*>(lines));
  return fault;
}

}  // namespace

void watch_for_faults(const fs::path& crash_file) {
  crash_file.string().copy(crash_path.data(), crash_path.size() - 1);
  // The first backtrace loads the unwinder, which a signal handler must not do.
  backtrace(guarded_stack.data(), 1);

  static std::array<char, 1 << 17> spare_stack;  // for when the fault is an overflow of the usual one
  const stack_t spare{spare_stack.data(), 0, spare_stack.size()};
  sigaltstack(&spare, nullptr);

  // With SA_NODEFER, a guard need not save the signal mask, which would cost a system call each time.
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(number, &action, nullptr);
}

std::vector<std::string> take_crash_stack(const fs::path& crash_file) {
  std::vector<std::string> stack;
  std::ifstream file(crash_file);
  for (std::string line; std::getline(file, line);) stack.push_back(readable_frame(line));
  std::error_code ignored;
  fs::remove(crash_file, ignored);
  return stack;
}

std::optional<Fault> run_guarded(void (*body)(const void*), const void* context) {
  struct Scope {
    Guard guard;  // sigsetjmp fills it
    Scope() { guard.outer = std::exchange(innermost_guard, &guard); }
    ~Scope() { innermost_guard = guard.outer; }
  } scope;
  if (const int number = sigsetjmp(scope.guard.resume, 0); number != 0) {
    innermost_guard = scope.guard.outer;
    return describe_guarded_fault(number);
  }
  body(context);
  return std::nullopt;
}

}  // namespace modproof::os
