// What the hooks of threads and of waits share.
#pragma once

#include <pthread.h>
#include <ucontext.h>

#include <array>
#include <atomic>
#include <functional>
#include <vector>

#include "host/hooks/per_thread.hpp"
#include "host/hooks/threads.hpp"

namespace modproof::host::hooks {

using Condition = std::function<bool()>;

// One of the game's. Where there may be workers, its code runs on a stack of its own, the body. A worker's system
// thread leaves the body at the first wait, and from then on only keeps the thread-local storage and the pthread_t.
// The game's thread lends itself to the body for each turn, so a turn costs no wake-up, and a fork loses nothing.
struct Thread {
  enum class Role : std::uint8_t { unknown, free, worker, game };
  enum Stage : int { starting, at_large, lent, finished };  // NOLINT(performance-enum-size): a futex

  void* (*routine)(void*) = nullptr;
  void* argument = nullptr;
  void* result = nullptr;
  pthread_t handle{};
  std::atomic<pid_t> id = 0;
  std::array<char, 16> name{};
  std::atomic<Role> role = Role::unknown;
  std::atomic<Stage> stage = starting;
  bool is_of_mod = false;
  bool is_of_script = false;
  bool is_on_time = false;
  bool is_lost = false;  // its system thread, in a fork

  char* stack = nullptr;
  std::size_t body_bytes = 0;
  ucontext_t body{};
  ucontext_t* way_back = nullptr;

  // While it waits.
  const Condition* is_over = nullptr;
  std::int64_t deadline_ns = 0;
  std::atomic<const void*> awaited_signal = nullptr;
  int polls = 0;  // in this turn

  // Of a free thread.
  std::atomic<int> short_waits = 0;
  std::atomic<bool> is_in_short_wait = false;
  std::atomic<bool> waits_in_program = false;
};

// Null for the host's own.
MODPROOF_PER_THREAD inline constinit Thread* this_thread = nullptr;

// The threads that have not ended, the game's first. Not a mutex, as those are hooked.
class Threads {
 public:
  Threads();
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;
  ~Threads();

  std::vector<Thread*>& all() const;
};

bool has_workers();
// Decides its role.
void note_name(Thread& thread, std::string_view name);

// Runs the thread's routine on its body. Returns when that has ended.
void run_body(Thread& thread);
[[noreturn]] void end_body(Thread& thread);
// Lets whoever has started it go on.
void release_starter(Thread& thread);
void await_start(Thread& thread);

// Whether the calling thread's next wait is ours to carry out. A thread without a worker's name by now is free.
bool waits_in_turn(bool is_timed);

// The one wait under all the hooks. Returns whether it is over before the deadline, which is on the virtual clock.
// `is_over` may be called with another thread's local storage, so it must only look.
bool wait_until(const Condition& is_over, std::int64_t deadline_ns);

// For what a worker may do over and over without ever waiting. Once that is too often for one turn, the turn ends.
void notice_poll(Thread& worker, std::int64_t pause_ns);

// While it lives, a free thread is in a wait of that length.
class FreeWait {
 public:
  explicit FreeWait(std::int64_t length_ns);
  FreeWait(const FreeWait&) = delete;
  FreeWait& operator=(const FreeWait&) = delete;
  ~FreeWait();
};

// From timers_linux.cpp: writes to those that are due, and returns when the next is.
std::int64_t fire_timers();

// From waits_linux.cpp, for a system call by number. False if it is not ours to carry out.
bool wait_for_futex(const std::array<long, 6>& words, long& result);

// Whether this code is the host's own, whose waits are real.
bool is_in_host(const void* address);

}  // namespace modproof::host::hooks
