// Which thread runs when.
#include <asm/prctl.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <algorithm>
#include <csignal>

#include "host/hooks/clock.hpp"
#include "host/hooks/frame.hpp"
#include "host/hooks/libc/thread_linux.hpp"

namespace modproof::host::hooks {
namespace {

// Only the game's thread reads these, while the list of all may change.
std::vector<Thread*>* workers = nullptr;
std::atomic<bool> has_new_worker = false;
std::atomic<int> worker_count = 0;

// The C library's would touch thread-local storage, which another thread may be using.
long call_kernel(long number, long first, long second, long third = 0, const void* fourth = nullptr) {
  asm volatile("mov %4, %%r10\n syscall"
               : "+a"(number)
               : "D"(first), "S"(second), "d"(third), "r"(fourth)
               : "rcx", "r10", "r11", "memory");
  return number;
}

void set_stage(Thread& thread, Thread::Stage stage) {
  thread.stage = stage;
  call_kernel(SYS_futex, reinterpret_cast<long>(&thread.stage), FUTEX_WAKE_PRIVATE, INT32_MAX);
}

void await_change(Thread& thread, Thread::Stage stage, const timespec* patience = nullptr) {
  call_kernel(SYS_futex, reinterpret_cast<long>(&thread.stage), FUTEX_WAIT_PRIVATE, stage, patience);
}

void enter_body() {
  this_thread->result = this_thread->routine(this_thread->argument);
  end_body(*this_thread);
}

// On x86-64, a pthread_t is the address through which a thread finds its local storage.
[[gnu::noinline]] void lend_thread(Thread& worker, pthread_t own) {
  ucontext_t here;
  here.uc_stack = {};  // which swapcontext does not fill in, and AddressSanitizer reads
  worker.way_back = &here;
  call_kernel(SYS_arch_prctl, ARCH_SET_FS, static_cast<long>(worker.handle));
  swapcontext(&here, &worker.body);
  call_kernel(SYS_arch_prctl, ARCH_SET_FS, static_cast<long>(own));
  worker.way_back = nullptr;
}

void take_in_new_workers() {
  if (workers == nullptr) workers = new std::vector<Thread*>;
  if (!has_new_worker.load(std::memory_order_relaxed) || !has_new_worker.exchange(false)) return;
  const Threads threads;
  for (Thread* thread : threads.all()) {
    if (thread->is_over != nullptr && std::ranges::count(*workers, thread) == 0) workers->push_back(thread);
  }
}

bool is_among(const Thread& worker, Workers which) { return which == Workers::all || worker.is_on_time; }

void retire(Thread& worker) {
  std::erase(*workers, &worker);
  std::erase(Threads().all(), &worker);
  --worker_count;
  madvise(worker.stack, worker.body_bytes, MADV_DONTNEED);
  set_stage(worker, Thread::finished);
}

bool wait_as_worker(Thread& worker, const Condition& is_over, std::int64_t deadline_ns) {
  while (!is_over()) {
    if (virtual_clock_ns() >= deadline_ns) return false;
    worker.deadline_ns = deadline_ns;
    worker.is_over = &is_over;
    swapcontext(&worker.body, worker.way_back);
    worker.polls = 0;
    forget_clock_reads();
  }
  return true;
}

}  // namespace

bool has_workers() { return worker_count > 0; }

void run_body(Thread& thread) {
  ucontext_t here{};
  thread.way_back = &here;
  getcontext(&thread.body);
  thread.body.uc_stack = {thread.stack, 0, thread.body_bytes};
  thread.body.uc_link = nullptr;
  makecontext(&thread.body, enter_body, 0);
  swapcontext(&here, &thread.body);
  thread.way_back = nullptr;
  if (thread.is_over == nullptr) return set_stage(thread, Thread::finished);
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, nullptr);
  ++worker_count;
  thread.stage = Thread::lent;
  has_new_worker = true;
  call_kernel(SYS_futex, reinterpret_cast<long>(&thread.stage), FUTEX_WAKE_PRIVATE, INT32_MAX);
  while (thread.stage != Thread::finished) await_change(thread, Thread::lent);
}

void end_body(Thread& thread) {
  thread.is_over = nullptr;
  setcontext(thread.way_back);
  std::abort();
}

void release_starter(Thread& thread) {
  if (thread.stage == Thread::starting) set_stage(thread, Thread::at_large);
}

// So that nothing runs beside a worker, and its starter never has to sleep for it.
void await_start(Thread& thread) {
  constexpr timespec patience{0, 200'000'000};
  do {
    await_change(thread, Thread::starting, &patience);
  } while (thread.stage == Thread::starting && (thread.role == Thread::Role::worker || thread.id == 0));
}

bool give_turns(Workers which) {
  fire_timers();
  bool was_any_busy = false;
  for (bool was_busy = has_workers(); was_busy; was_any_busy |= was_busy) {
    was_busy = false;
    take_in_new_workers();
    // NOLINTNEXTLINE(modernize-loop-convert): a worker may start another in its turn
    for (std::size_t number = 0; number < workers->size(); ++number) {
      Thread& worker = *(*workers)[number];
      if (!is_among(worker, which) || worker.stage != Thread::lent) continue;
      if (worker.deadline_ns > virtual_clock_ns() && !(*worker.is_over)()) continue;
      lend_thread(worker, pthread_self());
      if (worker.is_over == nullptr) retire(worker);
      was_busy = true;
    }
  }
  return was_any_busy;
}

std::int64_t next_deadline(Workers which) {
  std::int64_t first = fire_timers();
  take_in_new_workers();
  for (const Thread* worker : *workers) {
    if (is_among(*worker, which)) first = std::min(first, worker->deadline_ns);
  }
  return first;
}

bool waits_in_turn(bool is_timed) {
  Thread* thread = this_thread;
  if (thread == nullptr) return false;
  if (thread->role == Thread::Role::game) return has_virtual_time() && (is_timed || has_workers());
  if (thread->role == Thread::Role::unknown) note_name(*thread, "(unnamed)");
  if (thread->role == Thread::Role::worker) return share_virtual_clock(), true;
  release_starter(*thread);
  return false;
}

void notice_poll(Thread& worker, std::int64_t pause_ns) {
  constexpr int polls_in_a_turn = 1000;
  if (++worker.polls > polls_in_a_turn) wait_until([] { return false; }, virtual_clock_ns() + pause_ns);
}

bool wait_until(const Condition& is_over, std::int64_t deadline_ns) {
  if (this_thread->role == Thread::Role::worker) return wait_as_worker(*this_thread, is_over, deadline_ns);
  return wait_on_game_thread(is_over, deadline_ns);
}

}  // namespace modproof::host::hooks
