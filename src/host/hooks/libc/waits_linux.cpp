// Waits for another thread: mutexes, conditions, semaphores and futexes.
#include <linux/futex.h>
#include <semaphore.h>

#include <algorithm>
#include <cerrno>

#include "host/hooks/frame.hpp"
#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/libc/thread_linux.hpp"
#include "host/hooks/libc/time_linux.hpp"

namespace modproof::host::hooks {
namespace {

std::atomic<int> signal_waiters = 0;

// On x86-64, a lookup by name alone may find the version for programs of before 2003.
template <class Function>
Function* current(const char* name) {
  void* found = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
  return found != nullptr ? reinterpret_cast<Function*>(found) : original<Function>(name);
}

// A free thread lets go of a mutex by itself, and to wait for that in turn would change the order of the others.
bool is_held_in_turn(const pthread_mutex_t* mutex) {
  const pid_t owner = __atomic_load_n(&mutex->__data.__owner, __ATOMIC_RELAXED);
  return owner != 0 && std::ranges::any_of(Threads().all(), [&](const Thread* thread) {
           return thread->id == owner &&
                  (thread->role == Thread::Role::worker || thread->role == Thread::Role::game);
         });
}

int wait_for_signal(pthread_cond_t* condition, pthread_mutex_t* mutex, std::int64_t deadline_ns) {
  Thread& thread = *this_thread;
  thread.awaited_signal = condition;
  ++signal_waiters;
  pthread_mutex_unlock(mutex);
  const bool has_come = wait_until([&] { return thread.awaited_signal == nullptr; }, deadline_ns);
  --signal_waiters;
  thread.awaited_signal = nullptr;
  pthread_mutex_lock(mutex);
  return has_come ? 0 : ETIMEDOUT;
}

// It ends the wait of each, which is allowed.
void note_signal(const pthread_cond_t* condition) {
  if (signal_waiters == 0) return;
  for (const Threads threads; Thread * thread : threads.all()) {
    const void* awaited = condition;
    thread->awaited_signal.compare_exchange_strong(awaited, nullptr);
  }
}

int take_in_turn(sem_t* semaphore, std::int64_t deadline_ns) {
  const Condition is_posted = [semaphore] {
    int count = 0;
    return sem_getvalue(semaphore, &count) == 0 && count > 0;
  };
  while (sem_trywait(semaphore) != 0) {
    if (!wait_until(is_posted, deadline_ns)) return errno = ETIMEDOUT, -1;
  }
  return 0;
}

template <class InTurn, class Real>
int wait_for_moment(const void* caller, const timespec& moment, const InTurn& in_turn, const Real& real) {
  if (!is_in_host(caller) && waits_in_turn(true)) return in_turn(deadline_of(moment));
  const FreeWait wait(real_time_until(moment));
  return real();
}

}  // namespace

bool wait_for_futex(const std::array<long, 6>& words, long& result) {
  const long order = words[1] & FUTEX_CMD_MASK;
  const auto* time = reinterpret_cast<const timespec*>(words[3]);
  if ((order != FUTEX_WAIT && order != FUTEX_WAIT_BITSET) || !waits_in_turn(time != nullptr)) return false;
  const std::int64_t deadline_ns = time == nullptr       ? never
                                   : order == FUTEX_WAIT ? virtual_clock_ns() + to_ns(*time)
                                                         : deadline_of(*time);
  const Condition has_changed = [&] {
    return __atomic_load_n(reinterpret_cast<const int*>(words[0]), __ATOMIC_ACQUIRE) != static_cast<int>(words[2]);
  };
  result = wait_until(has_changed, deadline_ns) ? 0 : (errno = ETIMEDOUT, -1);
  return true;
}

MODPROOF_HOOK int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  auto* const real = MODPROOF_ONCE(original<int(pthread_mutex_t*)>("pthread_mutex_lock"));
  Thread* thread = this_thread;
  if (thread == nullptr || thread->role == Thread::Role::free) return real(mutex);
  if (thread->is_of_script) notice_poll(*thread, 8 * ns_per_ms);
  if (thread->role == Thread::Role::game && has_workers()) notice_lock(mutex);
  for (int error = 0; (error = pthread_mutex_trylock(mutex)) != 0;) {
    if (error != EBUSY) return error;
    if (thread->role == Thread::Role::unknown) release_starter(*thread);
    if (thread->role == Thread::Role::unknown || !is_held_in_turn(mutex) || !waits_in_turn(false))
      return real(mutex);
    wait_until([mutex] { return __atomic_load_n(&mutex->__data.__lock, __ATOMIC_RELAXED) == 0; }, never);
  }
  return 0;
}

MODPROOF_HOOK int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  auto* const real = MODPROOF_ONCE(current<decltype(pthread_cond_wait)>("pthread_cond_wait"));
  return waits_in_turn(false) ? wait_for_signal(condition, mutex, never) : real(condition, mutex);
}

MODPROOF_HOOK int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                         const timespec* moment) {
  auto* const real = MODPROOF_ONCE(current<decltype(pthread_cond_timedwait)>("pthread_cond_timedwait"));
  return wait_for_moment(
      __builtin_return_address(0), *moment,
      [&](std::int64_t end) { return wait_for_signal(condition, mutex, end); },
      [&] { return real(condition, mutex, moment); });
}

MODPROOF_HOOK int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                                         const timespec* moment) {
  auto* const real = MODPROOF_REAL(pthread_cond_clockwait);
  return wait_for_moment(
      __builtin_return_address(0), *moment,
      [&](std::int64_t end) { return wait_for_signal(condition, mutex, end); },
      [&] { return real(condition, mutex, clock, moment); });
}

MODPROOF_HOOK int pthread_cond_signal(pthread_cond_t* condition) noexcept {
  auto* const real = MODPROOF_ONCE(current<int(pthread_cond_t*)>("pthread_cond_signal"));
  note_signal(condition);
  return real(condition);
}

MODPROOF_HOOK int pthread_cond_broadcast(pthread_cond_t* condition) noexcept {
  auto* const real = MODPROOF_ONCE(current<int(pthread_cond_t*)>("pthread_cond_broadcast"));
  note_signal(condition);
  return real(condition);
}

MODPROOF_HOOK int sem_wait(sem_t* semaphore) {
  auto* const real = MODPROOF_REAL(sem_wait);
  return waits_in_turn(false) ? take_in_turn(semaphore, never) : real(semaphore);
}

MODPROOF_HOOK int sem_timedwait(sem_t* semaphore, const timespec* moment) {
  auto* const real = MODPROOF_REAL(sem_timedwait);
  return wait_for_moment(
      __builtin_return_address(0), *moment, [&](std::int64_t end) { return take_in_turn(semaphore, end); },
      [&] { return real(semaphore, moment); });
}

MODPROOF_HOOK int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* moment) {
  auto* const real = MODPROOF_REAL(sem_clockwait);
  return wait_for_moment(
      __builtin_return_address(0), *moment, [&](std::int64_t end) { return take_in_turn(semaphore, end); },
      [&] { return real(semaphore, clock, moment); });
}

}  // namespace modproof::host::hooks
