#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <csetjmp>
#include <csignal>
#include <span>

#include "os/code/fault.hpp"
#include "os/code/image.hpp"
#include "os/descriptor_linux.hpp"
#include "os/process/process_linux.hpp"
#include "os/system.hpp"

namespace modproof::os {
namespace {

// The first frames of a stack taken in the handler are `take`, the handler and the kernel's trampoline.
constexpr int handler_frames = 3;

struct Guard {
  sigjmp_buf resume;
  Guard* outer;
};

[[gnu::tls_model("initial-exec")]] thread_local Guard* innermost_guard = nullptr;
[[gnu::tls_model("initial-exec")]] thread_local sigjmp_buf* out_of_unwinder = nullptr;

std::array<char, 4096> crash_path{};
std::array<char, 4096> program_file{};
pthread_t game_thread{};

struct Stack {
  std::array<void*, 64> frames{};
  int depth = 0;

  // The unwinder aborts in some code that a script engine has generated. What it had found by then still holds.
  [[gnu::noinline]] void take() {
    frames.fill(nullptr);
    sigjmp_buf resume;
    out_of_unwinder = &resume;
    if (sigsetjmp(resume, 0) == 0) backtrace(frames.data(), static_cast<int>(frames.size()));
    out_of_unwinder = nullptr;
    depth = static_cast<int>(std::ranges::find(frames, nullptr) - frames.begin());
  }

  // Calls `visit` with the pieces of each line. It allocates nothing, as the heap may be what is broken.
  template <class Visit>
  void spell(const Visit& visit) const {
    for (std::size_t i = handler_frames; i < static_cast<std::size_t>(depth); ++i) {
      Dl_info info{};
      link_map* module = nullptr;
      const bool is_known = dladdr1(frames[i], &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) != 0;
      const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(frames[i]) - (is_known ? module->l_addr : 0);
      std::array<char, 20> digits{'+', '0', 'x'};
      const char* end = std::to_chars(&digits[3], digits.end(), offset, 16).ptr;
      visit(std::string_view(!is_known                 ? "generated code"
                             : *module->l_name != '\0' ? module->l_name
                                                       : program_file.data()),
            std::string_view(digits.data(), end));
    }
  }

  // With the exported names alone, which is all that a process can afford to know of itself.
  std::vector<std::string> rough_names() const {
    std::vector<std::string> names;
    for (std::size_t i = handler_frames; i < static_cast<std::size_t>(depth); ++i) {
      Dl_info info{.dli_fname = "?"};
      dladdr(frames[i], &info);
      const auto* start = static_cast<const char*>(info.dli_sname != nullptr ? info.dli_saddr : info.dli_fbase);
      names.push_back(fmt::format("{}+{:#x} in {}", info.dli_sname != nullptr ? demangle(info.dli_sname) : "",
                                  static_cast<const char*>(frames[i]) - start,
                                  fs::path(info.dli_fname).filename().string()));
    }
    return names;
  }

  Places places() const {
    Places lines;
    spell(
        [&](std::string_view file, std::string_view offset) { lines.push_back(std::string(file).append(offset)); });
    return lines;
  }
};

constinit Stack guarded_stack;
constinit Stack asked_stack;
std::atomic<bool> has_answered = false;

void on_fault(int number, siginfo_t* info, void* /*context*/) {
  if (out_of_unwinder != nullptr) siglongjmp(*out_of_unwinder, 1);
  const bool sent_from_outside = info->si_code <= 0 && info->si_pid != getpid();
  if (innermost_guard != nullptr && !sent_from_outside) {
    guarded_stack.take();
    siglongjmp(innermost_guard->resume, number);
  }
  Stack stack;
  stack.take();
  const Descriptor file(open(crash_path.data(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  stack.spell([&](std::string_view module, std::string_view offset) {
    for (const std::string_view piece : {module, offset, std::string_view("\n")}) {
      if (write(file.get(), piece.data(), piece.size()) < 0) return;
    }
  });
  std::signal(number, SIG_DFL);
  std::raise(number);
}

// The thread goes no further: woken from its sleep, a hung game might carry on as if nothing had been.
void on_question(int /*number*/) {
  asked_stack.take();
  has_answered = true;
  while (true) pause();
}

}  // namespace

Places places_of_game_thread() {
  constexpr int patience_ms = 500;
  const int question = SIGRTMAX - 3;
  struct sigaction action{};
  action.sa_handler = on_question;
  sigaction(question, &action, nullptr);
  pthread_kill(game_thread, question);
  for (int waited = 0; waited < patience_ms && !has_answered; ++waited) poll(nullptr, 0, 1);
  return has_answered ? asked_stack.places() : Places();
}

void watch_for_faults(const fs::path& crash_file) {
  crash_file.string().copy(crash_path.data(), crash_path.size() - 1);
  // The first backtrace loads the unwinder, which a signal handler must not do.
  guarded_stack.take();
  program_path().string().copy(program_file.data(), program_file.size() - 1);
  game_thread = pthread_self();

  static std::array<char, 1 << 17> spare_stack;  // for when the fault is an overflow of the usual one
  const stack_t spare{spare_stack.data(), 0, spare_stack.size()};
  sigaltstack(&spare, nullptr);

  // With SA_NODEFER, a guard need not save the signal mask, which would cost a system call each time.
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(number, &action, nullptr);
}

std::optional<Fault> run_guarded(void (*body)(const void*), const void* context) {
  struct Scope {
    Guard guard;  // sigsetjmp fills it
    Scope() { guard.outer = std::exchange(innermost_guard, &guard); }
    ~Scope() { innermost_guard = guard.outer; }
  } scope;
  if (const int number = sigsetjmp(scope.guard.resume, 0); number != 0) {
    innermost_guard = scope.guard.outer;
    return Fault{decode_wait_status(number).signal, guarded_stack.places(), guarded_stack.rough_names()};
  }
  body(context);
  return std::nullopt;
}

}  // namespace modproof::os
