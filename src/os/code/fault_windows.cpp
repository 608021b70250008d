#include <csignal>

#include "os/code/stack_windows.hpp"
#include "os/windows_games/windows_start.hpp"

// Calls `body` in a frame whose handler is asked about each exception that the frames inside have declined. g++
// has no __try.
extern "C" void modproof_call_guarded(void (*body)(const void*), const void* context);
asm(R"(
  .text
  .globl modproof_call_guarded
  .seh_proc modproof_call_guarded
modproof_call_guarded:
  subq $40, %rsp
  .seh_stackalloc 40
  .seh_endprologue
  .seh_handler modproof_on_guarded_exception, @except
  movq %rcx, %rax
  movq %rdx, %rcx
  call *%rax
  nop
  addq $40, %rsp
  ret
  .seh_endproc
)");

namespace modproof::os {
namespace {

struct Guard {
  std::array<void*, 5> resume{};
  Guard* outer = nullptr;
  volatile DWORD code = 0;
};

thread_local Guard* innermost_guard = nullptr;
HANDLE game_thread = nullptr;
const fs::path* crash_path = nullptr;
constinit Stack guarded_stack;
constinit Stack crash_stack;

[[noreturn]] void leave_guard() { __builtin_longjmp(innermost_guard->resume.data(), 1); }

// On a thread of its own: that which crashed may have no stack left, and this may get stuck on a lock.
DWORD WINAPI write_crash_stack(void* /*unused*/) {
  const Handle file = open_file(*crash_path, GENERIC_WRITE, CREATE_ALWAYS);
  for (const std::string& place : crash_stack.places()) write_to(file.get(), place + "\n");
  return 0;
}

// Ends the process there and then, as a crash dialog would wait for somebody.
LONG WINAPI on_crash(EXCEPTION_POINTERS* exception) {
  constexpr DWORD patience_ms = 10'000;
  crash_stack.take(*exception->ContextRecord);
  Handle(CreateThread(nullptr, 0, write_crash_stack, nullptr, 0, nullptr)).is_signalled(patience_ms);
  TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
  return EXCEPTION_EXECUTE_HANDLER;
}

// A C library's `abort` raises no exception, and forgets its handler after one use.
void catch_aborts() {
  using Handler = void (*)(int);
  for (const wchar_t* library : c_libraries) {
    auto* set = function_in<Handler(int, Handler)>(GetModuleHandleW(library), "signal");
    if (set == nullptr) continue;
    set(SIGABRT, [](int) {
      catch_aborts();
      RaiseException(aborted_code, 0, 0, nullptr);
    });
  }
}

}  // namespace

// g++'s own exceptions pass. For a fault, the system goes on in `leave_guard`, once it is done with its search.
extern "C" EXCEPTION_DISPOSITION modproof_on_guarded_exception(EXCEPTION_RECORD* record, void* frame,
                                                               CONTEXT* machine, void* /*dispatcher*/) {
  if (decode_exit_code(record->ExceptionCode).signal.empty()) return ExceptionContinueSearch;
  guarded_stack.take(*machine);
  innermost_guard->code = record->ExceptionCode;
  record->ExceptionFlags &= ~DWORD{EXCEPTION_NONCONTINUABLE};
  machine->Rip = reinterpret_cast<DWORD64>(leave_guard);
  machine->Rsp = reinterpret_cast<DWORD64>(frame) - sizeof(DWORD64);
  return ExceptionContinueExecution;
}

Places places_of_game_thread() {
  CONTEXT machine{.ContextFlags = CONTEXT_FULL};
  if (SuspendThread(game_thread) == DWORD(-1) || GetThreadContext(game_thread, &machine) == 0) return {};
  Stack stack;
  stack.take(machine);
  return stack.places();
}

void watch_for_faults(const fs::path& crash_file) {
  crash_path = new fs::path(crash_file);
  game_thread = OpenThread(THREAD_ALL_ACCESS, FALSE, GetCurrentThreadId());
  ULONG spare_stack = 1 << 16;  // for when the fault is an overflow of the usual one
  SetThreadStackGuarantee(&spare_stack);
  SetUnhandledExceptionFilter(on_crash);
  catch_aborts();
}

std::optional<Fault> run_guarded(void (*body)(const void*), const void* context) {
  struct Scope {
    Guard guard;
    Scope() { guard.outer = std::exchange(innermost_guard, &guard); }
    ~Scope() { innermost_guard = guard.outer; }
  } scope;
  if (__builtin_setjmp(scope.guard.resume.data()) == 0) {
    modproof_call_guarded(body, context);
    return std::nullopt;
  }
  innermost_guard = scope.guard.outer;
  const Places places = guarded_stack.places();
  return Fault{decode_exit_code(scope.guard.code).signal, places, places};
}

}  // namespace modproof::os
