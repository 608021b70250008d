// Starting, naming and ending threads.
#include <execinfo.h>
#include <link.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdarg>
#include <fstream>
#include <map>
#include <span>

#include "host/hooks/clock.hpp"
#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/libc/thread_linux.hpp"

// The linker defines them: where the file that this code is in begins, and where its code ends.
extern "C" const char __ehdr_start[];  // NOLINT(readability-identifier-naming)
extern "C" const char etext[];

namespace modproof::host::hooks {

namespace {

using Role = Thread::Role;

struct Registry {
  std::atomic_flag is_locked;
  std::vector<Thread*> running;
  std::map<pthread_t, Thread*> joinable;  // those with a body, and those that a fork has lost
  std::optional<Turns> rules;
};
Registry* registry = nullptr;
MODPROOF_PER_THREAD bool is_in_mod = false;
MODPROOF_PER_THREAD bool is_in_script = false;

pid_t own_id() { return static_cast<pid_t>(syscall(SYS_gettid)); }

bool is_named(const Thread& thread, const Names& parts) {
  return std::ranges::any_of(parts, [&](const std::string& part) {
    return part == "*" || std::string_view(thread.name.data()).find(part) != std::string_view::npos;
  });
}

void* run_thread(void* record) {
  // Also when it ends by pthread_exit.
  struct Scope {
    Thread* thread;
    ~Scope() {
      this_thread = nullptr;
      std::erase(Threads().all(), thread);
      if (thread->stack == nullptr) delete thread;
    }
  } const scope{static_cast<Thread*>(record)};
  Thread& thread = *(this_thread = scope.thread);
  thread.handle = pthread_self();
  thread.id = own_id();
  is_in_mod = thread.is_of_mod;
  is_in_script = thread.is_of_script;
  if (thread.stack == nullptr) return thread.routine(thread.argument);
  if (thread.role == Role::worker) share_virtual_clock();
  run_body(thread);
  return thread.result;
}

constexpr std::size_t guard_bytes = std::size_t{64} << 10;
constexpr std::size_t own_bytes = std::size_t{1} << 20;

// The C library would hand a stack of its own making to another thread after a fork, with the storage on it.
bool give_stack(Thread& thread, const pthread_attr_t* wishes, pthread_attr_t& attributes) {
  std::size_t wanted = 0;
  int detachment = PTHREAD_CREATE_JOINABLE;
  if (wishes != nullptr) pthread_attr_getstacksize(wishes, &wanted);
  if (wishes != nullptr) pthread_attr_getdetachstate(wishes, &detachment);
  thread.body_bytes = std::max(wanted / own_bytes * own_bytes + own_bytes, 8 * own_bytes);
  void* memory = mmap(nullptr, guard_bytes + thread.body_bytes + own_bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return false;
  mprotect(memory, guard_bytes, PROT_NONE);
  thread.stack = static_cast<char*>(memory) + guard_bytes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, thread.stack, thread.body_bytes + own_bytes);
  pthread_attr_setdetachstate(&attributes, detachment);
  return true;
}

bool is_called_by_program() {
  std::array<void*, 32> frames{};
  const auto depth = static_cast<std::size_t>(backtrace(frames.data(), frames.size()));
  return std::ranges::any_of(std::span(frames).first(depth), [](const void* address) {
    Dl_info info{};
    link_map* module = nullptr;
    return dladdr1(address, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) != 0 &&
           *module->l_name == '\0';
  });
}

// A pack names the threads that have no name by the library that starts them, perhaps by way of std::thread.
bool is_called_by_named_library() {
  const auto is_library = [](const std::string& name) { return name.ends_with(".so"); };
  if (!registry->rules || std::ranges::none_of(registry->rules->threads, is_library)) return false;
  std::array<void*, 8> frames{};
  const auto depth = static_cast<std::size_t>(backtrace(frames.data(), frames.size()));
  for (const void* address : std::span(frames).first(depth)) {
    Dl_info info{};
    const std::string_view file = dladdr(address, &info) != 0 ? info.dli_fname : "";
    if (is_in_host(address) || file.find("/libstdc++.so") != std::string_view::npos) continue;
    return std::ranges::any_of(registry->rules->threads, [&](const std::string& name) {
      return is_library(name) && file.find("/" + name) != std::string_view::npos;
    });
  }
  return false;
}

bool is_free(const Thread& thread) { return thread.role == Role::free || thread.role == Role::unknown; }

}  // namespace

Threads::Threads() {
  while (registry->is_locked.test_and_set(std::memory_order_acquire)) syscall(SYS_sched_yield);
}

Threads::~Threads() { registry->is_locked.clear(std::memory_order_release); }

std::vector<Thread*>& Threads::all() const { return registry->running; }

bool is_in_host(const void* address) {
  return std::less_equal<const void*>()(__ehdr_start, address) && std::less<const void*>()(address, etext);
}

void note_name(Thread& thread, std::string_view name) {
  thread.name = {};
  name.copy(thread.name.data(), thread.name.size() - 1);
  if (thread.role == Role::unknown) thread.role = Role::free;
  if (thread.stack == nullptr || thread.role == Role::worker) return;
  thread.is_on_time = is_named(thread, registry->rules.value().on_time);
  thread.role = is_named(thread, registry->rules.value().threads) ? Role::worker : Role::free;
  if (&thread == this_thread) waits_in_turn(true);
}

void track_threads() {
  registry = new Registry;
  this_thread = new Thread{.handle = pthread_self(), .id = own_id(), .role = Role::game};
  registry->running.push_back(this_thread);
}

void make_threads_take_turns(const Turns& rules) { registry->rules = rules; }

bool set_in_mod(bool in_mod) { return std::exchange(is_in_mod, in_mod); }

void set_in_script(bool in_script) { is_in_script = in_script && has_virtual_time(); }

bool has_thread_of_mod() {
  return std::ranges::any_of(Threads().all(),
                             [](const Thread* thread) { return thread->is_of_mod && is_free(*thread); });
}

bool are_free_threads_at_work() {
  std::vector<pid_t> ids;
  for (const Threads threads; const Thread* thread : threads.all()) {
    if (is_free(*thread) && !thread->is_lost) ids.push_back(thread->id);
  }
  return std::ranges::any_of(ids, [](pid_t id) {
    std::string status;
    std::getline(std::ifstream(fmt::format("/proc/self/task/{}/stat", id)), status);
    const std::size_t name_end = status.rfind(") ");
    return id == 0 ||
           (name_end != std::string::npos && (status[name_end + 2] == 'R' || status[name_end + 2] == 'D'));
  });
}

std::string thread_on_real_time() {
  if (!registry->rules) return {};
  // One that has only just begun has not come to a wait yet.
  constexpr int patience_ms = 50;
  for (int waited = 0; waited < patience_ms && are_free_threads_at_work(); ++waited) poll(nullptr, 0, 1);
  for (const Threads threads; const Thread* thread : threads.all()) {
    if (!is_free(*thread) || !thread->waits_in_program || is_named(*thread, registry->rules->free)) continue;
    if (thread->is_in_short_wait || thread->short_waits >= 3) return thread->name.data();
  }
  return {};
}

FreeWait::FreeWait(std::int64_t length_ns) {
  constexpr std::int64_t longest_ns = 250'000'000;
  Thread* thread = this_thread;
  if (thread == nullptr || !is_free(*thread) || length_ns <= 0 || length_ns > longest_ns) return;
  if (thread->short_waits++ == 0) thread->waits_in_program = is_called_by_program();
  thread->is_in_short_wait = true;
}

FreeWait::~FreeWait() {
  if (this_thread != nullptr) this_thread->is_in_short_wait = false;
}

void note_fork() {
  registry->is_locked.clear();
  for (Thread* thread : registry->running) {
    thread->is_lost = thread != this_thread;
    if (thread->is_lost) registry->joinable[thread->handle] = thread;
  }
  for (const auto& [handle, thread] : registry->joinable) thread->is_lost = true;
  // A mutex that it holds has its old number.
  registry->running.push_back(new Thread{.id = this_thread->id.exchange(own_id()), .role = Role::game});
}

MODPROOF_HOOK int pthread_create(pthread_t* handle, const pthread_attr_t* wishes, void* (*routine)(void*),
                                 void* argument) noexcept {
  auto* const real = MODPROOF_REAL(pthread_create);
  if (registry == nullptr || is_in_host(reinterpret_cast<void*>(routine)))
    return real(handle, wishes, routine, argument);
  auto* thread =
      new (std::nothrow) Thread{.routine = routine,
                                .argument = argument,
                                .role = is_in_script || is_called_by_named_library() ? Role::worker : Role::unknown,
                                .is_of_mod = is_in_mod,
                                .is_of_script = is_in_script,
                                .is_on_time = is_in_script};
  if (thread == nullptr) return EAGAIN;
  pthread_attr_t attributes;
  const bool has_body = is_in_script || (registry->rules && !registry->rules->threads.empty());
  int error = has_body && !give_stack(*thread, wishes, attributes) ? EAGAIN : 0;
  Threads().all().push_back(thread);
  if (error == 0) error = real(handle, has_body ? &attributes : wishes, run_thread, thread);
  if (error != 0) {
    std::erase(Threads().all(), thread);
    delete thread;
    return error;
  }
  if (const Threads locked; has_body) {
    registry->joinable[*handle] = thread;
  } else {
    // A new thread often gets the stack, and so the handle, of a lost one.
    registry->joinable.erase(*handle);
  }
  if (has_body) await_start(*thread);
  return 0;
}

MODPROOF_HOOK int pthread_join(pthread_t handle, void** result) {
  auto* const real = MODPROOF_REAL(pthread_join);
  Thread* thread = nullptr;
  if (registry != nullptr && !is_in_host(__builtin_return_address(0))) {
    const Threads locked;
    if (const auto entry = registry->joinable.extract(handle)) thread = entry.mapped();
  }
  if (thread != nullptr && thread->role == Role::worker) {
    const Condition has_ended = [thread] { return thread->stage == Thread::finished; };
    if (waits_in_turn(false)) wait_until(has_ended, never);
  }
  if (thread != nullptr && thread->is_lost) {
    if (result != nullptr) *result = thread->result;
    return 0;
  }
  const int error = real(handle, result);
  if (error == 0 && thread != nullptr && thread->stack != nullptr)
    munmap(thread->stack - guard_bytes, guard_bytes + thread->body_bytes + own_bytes);
  return error;
}

// The real one would unwind into the system thread, which a worker has left.
MODPROOF_HOOK void pthread_exit(void* result) {
  if (this_thread != nullptr && this_thread->stack != nullptr) {
    this_thread->result = result;
    end_body(*this_thread);
  }
  original<void(void*)>("pthread_exit")(result);
  std::abort();
}

MODPROOF_HOOK int pthread_setname_np(pthread_t handle, const char* name) noexcept {
  auto* const real = MODPROOF_ONCE(original<int(pthread_t, const char*)>("pthread_setname_np"));
  Thread* named = pthread_equal(handle, pthread_self()) != 0 ? this_thread : nullptr;
  if (named == nullptr && registry != nullptr) {
    const Threads threads;
    const auto found = std::ranges::find(threads.all(), handle, &Thread::handle);
    if (found != threads.all().end()) named = *found;
  }
  if (named != nullptr) note_name(*named, name);
  return named != nullptr && named->stage == Thread::lent ? 0 : real(handle, name);
}

MODPROOF_HOOK int prctl(int option, ...) noexcept {  // NOLINT(cert-dcl50-cpp)
  std::array<long, 4> words{};
  va_list list;
  va_start(list, option);
  for (long& word : words) word = va_arg(list, long);
  va_end(list);
  if (option == PR_SET_NAME && this_thread != nullptr) {
    note_name(*this_thread, reinterpret_cast<const char*>(words[0]));
    if (this_thread->stage == Thread::lent) return 0;
  }
  return static_cast<int>(syscall(SYS_prctl, option, words[0], words[1], words[2], words[3]));
}

}  // namespace modproof::host::hooks
