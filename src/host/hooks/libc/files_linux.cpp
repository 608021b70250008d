// Waits for a socket, a pipe or a timer.
#undef _FORTIFY_SOURCE  // which would define some of these itself
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

#include "host/hooks/datagrams.hpp"
#include "host/hooks/interpose_linux.hpp"
#include "host/hooks/libc/thread_linux.hpp"
#include "host/hooks/libc/time_linux.hpp"

namespace modproof::host::hooks {
namespace {

constexpr timespec at_once{};

std::int64_t length_of(int milliseconds) { return milliseconds < 0 ? never : milliseconds * ns_per_ms; }
std::int64_t length_of(const timespec* time) { return time == nullptr ? never : to_ns(*time); }

// `wait` is the real one, for a length. A long wait of the game's thread is for another process, such as the X
// server, which needs real time.
template <class Wait>
int wait_for_files(const void* caller, std::int64_t length_ns, const Condition& is_ready, const Wait& wait) {
  const bool is_game = this_thread != nullptr && this_thread->role == Thread::Role::game;
  const bool is_for_others = is_game && length_ns > ns_per_second && fire_timers() == never;
  // A file stays ready while the game's thread is in the middle of reading it, as with a reply of the X server.
  if (this_thread != nullptr && this_thread->role == Thread::Role::worker && !is_in_host(caller))
    notice_poll(*this_thread, ns_per_ms);
  if (length_ns != 0 && !is_in_host(caller) && !is_for_others && waits_in_turn(true)) {
    const std::int64_t end_ns = length_ns == never ? never : virtual_clock_ns() + length_ns;
    // A timer by which the game paces itself makes this a wait for a moment, in which frames may end.
    while (!wait_until(is_ready, is_game ? std::min(end_ns, fire_timers()) : end_ns) &&
           virtual_clock_ns() < end_ns) {
    }
    return wait(&at_once);
  }
  const FreeWait free_wait(length_ns);
  const timespec length = to_timespec(length_ns);
  return wait(length_ns == never ? nullptr : &length);
}

int poll_for(const void* caller, pollfd* files, nfds_t count, std::int64_t length_ns, const sigset_t* signals) {
  auto* const real = MODPROOF_REAL(ppoll);
  const auto wait = [&](const timespec* length) {
    if (count != 1 || !has_datagram_for(files->fd)) return real(files, count, length, signals);
    files->revents = POLLIN;
    return 1;
  };
  const auto is_ready = [&] { return count > 0 && wait(&at_once) != 0; };
  return wait_for_files(caller, length_ns, std::ref(is_ready), wait);
}

int select_for(const void* caller, int count, std::array<fd_set*, 3> sets, std::int64_t length_ns,
               const sigset_t* signals) {
  auto* const real = MODPROOF_REAL(pselect);
  // A server that waits for its socket alone, which stays in the set.
  const auto has_datagram = [&] {
    return has_datagram_for(count - 1) && sets[0] != nullptr && FD_ISSET(count - 1, sets[0]);
  };
  const auto is_ready = [&] {
    if (has_datagram()) return true;
    std::array<fd_set, 3> copies{};
    for (std::size_t i = 0; i < sets.size(); ++i) {
      if (sets[i] != nullptr) copies[i] = *sets[i];
    }
    return real(count, copies.data(), &copies[1], &copies[2], &at_once, signals) != 0;
  };
  return wait_for_files(caller, length_ns, std::ref(is_ready), [&](const timespec* length) {
    return has_datagram() ? 1 : real(count, sets[0], sets[1], sets[2], length, signals);
  });
}

int epoll_for(const void* caller, int watcher, epoll_event* events, int most, int timeout_ms,
              const sigset_t* signals) {
  auto* const real = MODPROOF_REAL(epoll_pwait);
  const Condition is_ready = [watcher] {
    pollfd file{watcher, POLLIN, 0};
    return poll(&file, 1, 0) != 0;
  };
  return wait_for_files(caller, length_of(timeout_ms), is_ready, [&](const timespec* length) {
    return real(watcher, events, most, length == &at_once ? 0 : timeout_ms, signals);
  });
}

}  // namespace

MODPROOF_HOOK int poll(pollfd* files, nfds_t count, int timeout_ms) {
  return poll_for(__builtin_return_address(0), files, count, length_of(timeout_ms), nullptr);
}

// NOLINTNEXTLINE(readability-identifier-naming,bugprone-reserved-identifier): poll, in a hardened program
MODPROOF_HOOK int __poll_chk(pollfd* files, nfds_t count, int timeout_ms, std::size_t /*room*/) {
  return poll_for(__builtin_return_address(0), files, count, length_of(timeout_ms), nullptr);
}

MODPROOF_HOOK int ppoll(pollfd* files, nfds_t count, const timespec* timeout, const sigset_t* signals) {
  return poll_for(__builtin_return_address(0), files, count, length_of(timeout), signals);
}

MODPROOF_HOOK int select(int count, fd_set* readable, fd_set* writable, fd_set* failed, timeval* timeout) {
  const std::int64_t length_ns = timeout != nullptr ? to_ns({timeout->tv_sec, timeout->tv_usec * 1000}) : never;
  const int ready =
      select_for(__builtin_return_address(0), count, {readable, writable, failed}, length_ns, nullptr);
  if (ready == 0 && timeout != nullptr) *timeout = {};
  return ready;
}

MODPROOF_HOOK int pselect(int count, fd_set* readable, fd_set* writable, fd_set* failed, const timespec* timeout,
                          const sigset_t* signals) {
  return select_for(__builtin_return_address(0), count, {readable, writable, failed}, length_of(timeout), signals);
}

MODPROOF_HOOK int epoll_wait(int watcher, epoll_event* events, int most, int timeout_ms) {
  return epoll_for(__builtin_return_address(0), watcher, events, most, timeout_ms, nullptr);
}

MODPROOF_HOOK int epoll_pwait(int watcher, epoll_event* events, int most, int timeout_ms, const sigset_t* signals) {
  return epoll_for(__builtin_return_address(0), watcher, events, most, timeout_ms, signals);
}

}  // namespace modproof::host::hooks
