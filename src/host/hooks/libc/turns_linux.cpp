#include "host/hooks/libc/turns_linux.hpp"

#include <semaphore.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <deque>
#include <functional>
#include <mutex>

#include "host/hooks/clock.hpp"
#include "host/hooks/frame.hpp"
#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/turns.hpp"

namespace modproof::host::hooks {
namespace {

constexpr std::int64_t millisecond = 1'000'000;
constexpr std::int64_t never = INT64_MAX;
constexpr std::size_t guard_bytes = std::size_t{64} << 10;
constexpr std::size_t body_bytes = std::size_t{8} << 20;
constexpr std::size_t carrier_bytes = std::size_t{1} << 20;

// The game's code runs on a stack of its own, the body, which a system thread, the carrier, leaves whenever it
// waits. A fork keeps the body and loses the carrier. A new carrier on the old one's stack has the same pthread_t,
// so the game cannot tell.
struct Thread {
  enum class Role : std::uint8_t { unknown, other, worker };
  enum class State : std::uint8_t { running, waiting, finished };

  ThreadRoutine routine = nullptr;
  void* argument = nullptr;
  void* result = nullptr;
  char* stacks = nullptr;
  ucontext_t body{};
  ucontext_t carrier{};
  pthread_t handle{};
  bool has_carrier = false;
  sem_t turn{};

  std::atomic<Role> role = Role::unknown;
  std::atomic<State> state = State::running;
  bool was_seen = false;
  std::function<bool()> can_go_on;
  std::int64_t deadline_ns = never;
};

struct Turns {
  std::vector<std::string> name_parts;
  std::mutex mutex;  // for `threads` itself, whose elements stay in place
  std::deque<Thread> threads;
  sem_t turn_over{};
};

Turns* turns = nullptr;
MODPROOF_PER_THREAD Thread* this_thread = nullptr;

int really_wait(sem_t* semaphore) {
  static auto* const real = original<int(sem_t*)>("sem_wait");
  return real(semaphore);
}

Thread* thread_number(std::size_t number) {
  const std::lock_guard lock(turns->mutex);
  return number < turns->threads.size() ? &turns->threads[number] : nullptr;
}

bool has_workers_name(pthread_t handle) {
  std::array<char, 16> name{};
  pthread_getname_np(handle, name.data(), name.size());
  return std::ranges::any_of(turns->name_parts, [&](const std::string& part) {
    return std::string_view(name.data()).find(part) != std::string_view::npos;
  });
}

void run_body() {
  // Also when the thread ends by pthread_exit.
  struct Finish {
    ~Finish() {
      this_thread->state = Thread::State::finished;
      sem_post(&turns->turn_over);
    }
  } const finish;
  this_thread->result = this_thread->routine(this_thread->argument);
}

void* carry(void* record) {
  Thread& thread = *(this_thread = static_cast<Thread*>(record));
  while (true) {
    if (thread.can_go_on) share_virtual_clock();
    swapcontext(&thread.carrier, &thread.body);
    if (thread.state == Thread::State::finished) return thread.result;
    thread.state = Thread::State::waiting;
    sem_post(&turns->turn_over);
    while (really_wait(&thread.turn) != 0) {
    }
  }
}

int start_carrier(Thread& thread) {
  static auto* const real = original<decltype(pthread_create)>("pthread_create");
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, thread.stacks + guard_bytes + body_bytes, carrier_bytes);
  sem_init(&thread.turn, 0, 0);
  const int error = real(&thread.handle, &attributes, carry, &thread);
  pthread_attr_destroy(&attributes);
  thread.has_carrier = error == 0;
  if (error != 0) thread.state = Thread::State::finished;
  return error;
}

bool is_worker() {
  if (this_thread == nullptr) return false;
  if (this_thread->role == Thread::Role::unknown) {
    this_thread->role = has_workers_name(pthread_self()) ? Thread::Role::worker : Thread::Role::other;
  }
  return this_thread->role == Thread::Role::worker;
}

void await_turn(std::function<bool()> can_go_on, std::int64_t deadline_ns) {
  Thread& thread = *this_thread;
  // Until its first wait, a worker has the real clock, and its deadline says nothing about the virtual one.
  thread.deadline_ns = thread.can_go_on ? deadline_ns : 0;
  thread.can_go_on = std::move(can_go_on);
  swapcontext(&thread.body, &thread.carrier);
}

void await_time(std::int64_t nanoseconds) {
  await_turn([] { return false; }, virtual_nanoseconds() + nanoseconds);
}

void await_rest(const Thread& worker) {
  while (worker.state == Thread::State::running) really_wait(&turns->turn_over);
}

// Returns whether it had anything to do.
bool offer_turn(Thread& thread) {
  // A worker that the game has just started may not have come to its first wait.
  if (!std::exchange(thread.was_seen, true) && thread.state == Thread::State::running &&
      has_workers_name(thread.handle)) {
    thread.role = Thread::Role::worker;
  }
  if (thread.role != Thread::Role::worker) return false;
  await_rest(thread);
  if (thread.state == Thread::State::finished) return false;
  if (thread.deadline_ns > virtual_nanoseconds() && !thread.can_go_on()) return false;
  thread.state = Thread::State::running;
  if (thread.has_carrier) {
    sem_post(&thread.turn);
  } else {
    start_carrier(thread);
  }
  await_rest(thread);
  return true;
}

bool take_in_turn(sem_t* semaphore, std::int64_t deadline_ns) {
  const auto is_posted = [semaphore] {
    int count = 0;
    return sem_getvalue(semaphore, &count) == 0 && count > 0;
  };
  if (!is_posted()) await_turn(is_posted, deadline_ns);
  return sem_trywait(semaphore) == 0;
}

int select_in_turn(decltype(select)* real, int count, std::array<fd_set*, 3> sets, const timeval* timeout) {
  const auto ask = [&](const std::array<fd_set*, 3>& asked) {
    timeval at_once{};
    return real(count, asked[0], asked[1], asked[2], &at_once);
  };
  const auto is_ready = [&] {
    std::array<fd_set, 3> copies{};
    std::array<fd_set*, 3> asked{};
    for (std::size_t i = 0; i < sets.size(); ++i) {
      if (sets[i] != nullptr) asked[i] = &(copies[i] = *sets[i]);
    }
    return ask(asked) != 0;
  };
  const std::int64_t length =
      timeout != nullptr ? timeout->tv_sec * 1000 * millisecond + timeout->tv_usec * 1000 : -1;
  if (length != 0 && !is_ready())
    await_turn(std::ref(is_ready), length < 0 ? never : virtual_nanoseconds() + length);
  return ask(sets);
}

// A worker ends only if it gets turns, and may wait for time to pass before it does.
// Returns false for a thread that a fork has lost.
bool await_end(pthread_t handle) {
  constexpr std::int64_t step_ns = 10 * millisecond;
  for (std::size_t number = 0; const Thread* thread = thread_number(number); ++number) {
    if (pthread_equal(thread->handle, handle) == 0) continue;
    if (!thread->has_carrier && thread->role != Thread::Role::worker) return false;
    while (thread->state != Thread::State::finished && thread->role == Thread::Role::worker) {
      if (is_worker()) {
        await_time(step_ns);
      } else if (is_game_thread()) {
        advance_clock(step_ns);
        give_turns();
      } else {
        break;
      }
    }
  }
  return true;
}

}  // namespace

void make_threads_take_turns(const std::vector<std::string>& name_parts) {
  turns = new Turns{name_parts};
  sem_init(&turns->turn_over, 0, 0);
}

void give_turns() {
  for (bool was_busy = turns != nullptr; was_busy;) {
    was_busy = false;
    for (std::size_t number = 0; Thread* thread = thread_number(number); ++number) was_busy |= offer_turn(*thread);
  }
}

std::uintptr_t worker_at_work() {
  for (std::size_t number = 0; const Thread* thread = turns != nullptr ? thread_number(number) : nullptr;
       ++number) {
    if (thread->role == Thread::Role::worker && thread->state == Thread::State::running) return thread->handle;
  }
  return 0;
}

void revive_workers() {
  if (turns == nullptr) return;
  for (Thread& thread : turns->threads) thread.has_carrier = false;
}

std::optional<int> create_for_turns(pthread_t* handle, const pthread_attr_t* attributes, ThreadRoutine routine,
                                    void* argument) {
  if (turns == nullptr) return std::nullopt;
  void* stacks = mmap(nullptr, guard_bytes + body_bytes + carrier_bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
  if (stacks == MAP_FAILED) return EAGAIN;
  mprotect(stacks, guard_bytes, PROT_NONE);

  const std::lock_guard lock(turns->mutex);
  Thread& thread = turns->threads.emplace_back();
  thread.routine = routine;
  thread.argument = argument;
  thread.stacks = static_cast<char*>(stacks);
  getcontext(&thread.body);
  thread.body.uc_stack = {thread.stacks + guard_bytes, 0, body_bytes};
  thread.body.uc_link = &thread.carrier;
  makecontext(&thread.body, run_body, 0);
  const int error = start_carrier(thread);
  *handle = thread.handle;
  int detachment = PTHREAD_CREATE_JOINABLE;
  if (attributes != nullptr) pthread_attr_getdetachstate(attributes, &detachment);
  if (error == 0 && detachment == PTHREAD_CREATE_DETACHED) pthread_detach(thread.handle);
  return error;
}

// A sleep of a millisecond is a wait for a thread that is just starting, often with a lock held that it needs.
bool sleep_in_turn(std::int64_t nanoseconds) {
  if (nanoseconds <= millisecond || !is_worker()) return false;
  await_time(nanoseconds);
  return true;
}

// A wait for a condition may end without a signal, so it simply ends on the next turn.
bool wait_in_turn(pthread_mutex_t* held) {
  if (!is_worker()) return false;
  pthread_mutex_unlock(held);
  await_time(1);
  pthread_mutex_lock(held);
  return true;
}

MODPROOF_HOOK int sem_wait(sem_t* semaphore) {
  if (!is_worker()) return really_wait(semaphore);
  while (!take_in_turn(semaphore, never)) {
  }
  return 0;
}

MODPROOF_HOOK int sem_timedwait(sem_t* semaphore, const timespec* deadline) {
  static auto* const real = original<decltype(sem_timedwait)>("sem_timedwait");
  if (!is_worker()) return real(semaphore, deadline);
  const std::int64_t deadline_ns = deadline->tv_sec * 1000 * millisecond + deadline->tv_nsec;
  if (take_in_turn(semaphore, std::max(deadline_ns, virtual_nanoseconds() + 1))) return 0;
  errno = ETIMEDOUT;
  return -1;
}

MODPROOF_HOOK int select(int count, fd_set* readable, fd_set* writable, fd_set* failed, timeval* timeout) {
  static auto* const real = original<decltype(select)>("select");
  if (!is_worker()) return real(count, readable, writable, failed, timeout);
  return select_in_turn(real, count, {readable, writable, failed}, timeout);
}

MODPROOF_HOOK int pthread_join(pthread_t handle, void** result) {
  static auto* const real = original<decltype(pthread_join)>("pthread_join");
  return (turns == nullptr ? !was_lost_in_fork(handle) : await_end(handle)) ? real(handle, result) : 0;
}

}  // namespace modproof::host::hooks
