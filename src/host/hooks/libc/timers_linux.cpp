// A timerfd on the virtual clock is an eventfd, to which we add its expirations.
#undef _FORTIFY_SOURCE  // which would define read itself
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <map>

#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/libc/thread_linux.hpp"
#include "host/hooks/libc/time_linux.hpp"
#include "os/descriptor_linux.hpp"

namespace modproof::host::hooks {
namespace {

struct Timer {
  os::Descriptor own;  // as the game may close its own, and open a file under that number
  std::int64_t due_ns = never;
  std::int64_t interval_ns = 0;
};

// Only threads on the virtual clock use it, and those run one at a time.
std::map<int, Timer>* timers = nullptr;

Timer* timer_of(int file) {
  if (!has_virtual_time() || timers == nullptr) return nullptr;
  const auto found = timers->find(file);
  return found != timers->end() ? &found->second : nullptr;
}

bool is_readable(int file) {
  pollfd watched{file, POLLIN, 0};
  return poll(&watched, 1, 0) != 0;
}

itimerspec state_of(const Timer& timer) {
  return {to_timespec(timer.interval_ns),
          to_timespec(timer.due_ns == never ? 0 : timer.due_ns - virtual_clock_ns())};
}

}  // namespace

std::int64_t fire_timers() {
  std::int64_t first = never;
  if (timers == nullptr) return first;
  for (auto& [file, timer] : *timers) {
    if (const std::int64_t late_ns = virtual_clock_ns() - timer.due_ns; late_ns >= 0) {
      const std::int64_t count = timer.interval_ns > 0 ? late_ns / timer.interval_ns + 1 : 1;
      eventfd_write(timer.own.get(), static_cast<eventfd_t>(count));
      timer.due_ns = timer.interval_ns > 0 ? timer.due_ns + count * timer.interval_ns : never;
    }
    first = std::min(first, timer.due_ns);
  }
  return first;
}

MODPROOF_HOOK int timerfd_create(clockid_t clock, int flags) noexcept {
  if (!has_virtual_time()) return original<int(clockid_t, int)>("timerfd_create")(clock, flags);
  if (timers == nullptr) timers = new (std::nothrow) std::map<int, Timer>;
  if (timers == nullptr) return -1;
  const int file = eventfd(0, flags);
  if (file >= 0) (*timers)[file] = {os::Descriptor(fcntl(file, F_DUPFD_CLOEXEC, 0))};
  return file;
}

MODPROOF_HOOK int timerfd_settime(int file, int flags, const itimerspec* wanted, itimerspec* earlier) noexcept {
  Timer* timer = timer_of(file);
  if (timer == nullptr)
    return original<int(int, int, const itimerspec*, itimerspec*)>("timerfd_settime")(file, flags, wanted, earlier);
  if (earlier != nullptr) *earlier = state_of(*timer);
  if (eventfd_t dropped = 0; is_readable(timer->own.get())) eventfd_read(timer->own.get(), &dropped);
  timer->interval_ns = to_ns(wanted->it_interval);
  timer->due_ns = to_ns(wanted->it_value) == 0       ? never
                  : (flags & TFD_TIMER_ABSTIME) != 0 ? deadline_of(wanted->it_value)
                                                     : virtual_clock_ns() + to_ns(wanted->it_value);
  fire_timers();
  return 0;
}

MODPROOF_HOOK int timerfd_gettime(int file, itimerspec* state) noexcept {
  const Timer* timer = timer_of(file);
  if (timer == nullptr) return original<int(int, itimerspec*)>("timerfd_gettime")(file, state);
  *state = state_of(*timer);
  return 0;
}

// A worker that blocked in a read would keep its turn for ever.
MODPROOF_HOOK ssize_t read(int file, void* bytes, std::size_t most) {
  auto* const real = MODPROOF_REAL(read);
  const Timer* timer = timer_of(file);
  const bool is_worker = this_thread != nullptr && this_thread->role == Thread::Role::worker;
  if ((timer != nullptr || is_worker) && !is_readable(file) && (fcntl(file, F_GETFL) & O_NONBLOCK) == 0 &&
      waits_in_turn(true))
    wait_until([file] { return is_readable(file); }, timer != nullptr ? timer->due_ns : never);
  return real(file, bytes, most);
}

}  // namespace modproof::host::hooks
