#include <poll.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <list>
#include <mutex>
#include <set>

#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/libc/turns_linux.hpp"
#include "host/hooks/threads.hpp"
#include "os/error.hpp"

namespace modproof::host::hooks {
namespace {

constexpr int longest_wait_ms = 30'000;

struct Thread {
  void* (*routine)(void*) = nullptr;
  void* argument = nullptr;
  bool is_of_mod = false;
  std::atomic<pthread_t> handle = 0;
  // Set and cleared with `mutex` held, so whoever holds that mutex sees them stand still.
  std::atomic<pthread_cond_t*> condition = nullptr;
  std::atomic<pthread_mutex_t*> mutex = nullptr;
};

struct Registry {
  std::mutex mutex;
  std::list<Thread> threads;
  std::set<pthread_t> lost;  // in a fork
};
Registry* registry = nullptr;
MODPROOF_PER_THREAD Thread* this_thread = nullptr;
MODPROOF_PER_THREAD bool is_in_mod = false;

int create_untracked(pthread_t* handle, const pthread_attr_t* attributes, void* (*routine)(void*), void* argument) {
  static auto* const real = original<decltype(pthread_create)>("pthread_create");
  const std::optional<int> error = create_for_turns(handle, attributes, routine, argument);
  return error ? *error : real(handle, attributes, routine, argument);
}

bool is_hosts_own(void* (*routine)(void*)) {
  Dl_info theirs{};
  Dl_info ours{};
  dladdr(reinterpret_cast<void*>(routine), &theirs);
  dladdr(static_cast<void*>(&registry), &ours);
  return theirs.dli_fbase == ours.dli_fbase;
}

void forget(Thread* thread) {
  const std::lock_guard lock(registry->mutex);
  registry->threads.remove_if([&](const Thread& other) { return &other == thread; });
}

void* run_tracked(void* record) {
  struct Scope {
    Thread* thread;
    ~Scope() {
      this_thread = nullptr;
      forget(thread);
    }
  } const scope{static_cast<Thread*>(record)};
  this_thread = scope.thread;
  this_thread->handle = pthread_self();
  is_in_mod = this_thread->is_of_mod;
  return this_thread->routine(this_thread->argument);
}

bool is_named(const Thread& thread, const std::vector<std::string>& name_parts) {
  std::array<char, 16> name{};
  if (thread.handle == 0 || pthread_getname_np(thread.handle, name.data(), name.size()) != 0) return false;
  return std::ranges::any_of(name_parts, [&](const std::string& part) {
    return std::string_view(name.data()).find(part) != std::string_view::npos;
  });
}

}  // namespace

void track_threads() { registry = new Registry; }

bool set_in_mod(bool in_mod) { return std::exchange(is_in_mod, in_mod); }

bool has_thread_of_mod() {
  const std::lock_guard lock(registry->mutex);
  return std::ranges::any_of(registry->threads, &Thread::is_of_mod);
}

bool was_lost_in_fork(pthread_t handle) {
  if (registry == nullptr) return false;
  const std::lock_guard lock(registry->mutex);
  return registry->lost.contains(handle);
}

struct ParkedWorkers::State {
  std::unique_lock<std::mutex> registry_lock{registry->mutex};
  std::vector<Thread*> workers;
  std::set<pthread_mutex_t*> held;

  ~State() {
    for (pthread_mutex_t* mutex : held) pthread_mutex_unlock(mutex);
  }

  // A waiting thread cannot leave its wait while we hold the mutex that it waits with.
  bool hold(const Thread& worker) {
    pthread_mutex_t* mutex = worker.mutex;
    if (mutex == nullptr || (!held.contains(mutex) && pthread_mutex_trylock(mutex) != 0)) return false;
    held.insert(mutex);
    return worker.mutex == mutex;
  }
};

ParkedWorkers::ParkedWorkers(const std::vector<std::string>& name_parts) {
  for (int waited_ms = 0; waited_ms < longest_wait_ms; ++waited_ms) {
    state_ = std::make_unique<State>();
    for (Thread& thread : registry->threads) {
      if (!name_parts.empty() && is_named(thread, name_parts)) state_->workers.push_back(&thread);
    }
    if (std::ranges::all_of(state_->workers, [&](const Thread* worker) { return state_->hold(*worker); })) return;
    state_.reset();
    poll(nullptr, 0, 1);
  }
  throw Error("the game's workers never came to rest, so it cannot be copied: use --isolation fresh");
}

ParkedWorkers::~ParkedWorkers() = default;

void ParkedWorkers::restart() {
  const std::vector<Thread*> workers = state_->workers;
  // A condition still counts the original's waiters, and would spend its signals on them.
  for (const Thread* worker : workers) *worker->condition = PTHREAD_COND_INITIALIZER;
  for (const Thread& thread : registry->threads) registry->lost.insert(thread.handle);
  state_.reset();
  for (Thread* worker : workers) {
    pthread_t handle{};
    if (create_untracked(&handle, nullptr, run_tracked, worker) != 0) throw Error("cannot restart a worker");
  }
}

MODPROOF_HOOK int pthread_create(pthread_t* handle, const pthread_attr_t* attributes, void* (*routine)(void*),
                                 void* argument) noexcept {
  if (registry == nullptr) return create_untracked(handle, attributes, routine, argument);
  std::unique_lock lock(registry->mutex);
  Thread& thread = registry->threads.emplace_back();
  thread.routine = routine;
  thread.argument = argument;
  thread.is_of_mod = is_in_mod;
  lock.unlock();
  const int error = create_untracked(handle, attributes, run_tracked, &thread);
  if (error != 0) forget(&thread);
  // A new thread often gets the stack, and so the handle, of a lost one. The game knows only of its own.
  if (error == 0 && !is_hosts_own(routine)) {
    lock.lock();
    registry->lost.erase(*handle);
  }
  return error;
}

MODPROOF_HOOK int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  // On x86-64, a lookup by name alone may find the version for programs of before 2003.
  static auto* const real = [] {
    void* current = dlvsym(RTLD_NEXT, "pthread_cond_wait", "GLIBC_2.3.2");
    using Wait = int(pthread_cond_t*, pthread_mutex_t*);
    return current != nullptr ? reinterpret_cast<Wait*>(current) : original<Wait>("pthread_cond_wait");
  }();
  if (wait_in_turn(mutex)) return 0;
  if (this_thread == nullptr) return real(condition, mutex);
  this_thread->condition = condition;
  this_thread->mutex = mutex;
  const int result = real(condition, mutex);
  this_thread->mutex = nullptr;
  return result;
}

}  // namespace modproof::host::hooks
