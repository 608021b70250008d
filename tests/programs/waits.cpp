// A game whose frames end in one of the C library's waits, on its own thread or on a second one.
//
//   waits WAY [worker]
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <functional>
#include <future>
#include <map>
#include <string>
#include <thread>

int laps = 0;
double seconds = 0;

namespace {

constexpr int lap_ms = 20;
constexpr timespec lap{0, lap_ms * 1'000'000L};

timespec after_a_lap(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  const long ns = now.tv_nsec + lap.tv_nsec;
  return {now.tv_sec + ns / 1'000'000'000, ns % 1'000'000'000};
}

[[noreturn]] void run(const std::string& way) {
  sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  std::mutex mutex;
  std::condition_variable condition;
  std::promise<void> promise;
  const std::future<void> future = promise.get_future();
  const int watcher = epoll_create1(0);
  const int timer = way.starts_with("timerfd") ? timerfd_create(CLOCK_MONOTONIC, 0) : -1;
  const itimerspec each_lap{lap, lap};
  timerfd_settime(timer, 0, &each_lap, nullptr);
  timespec moment{};
  const auto until = [&](clockid_t clock) { return &(moment = after_a_lap(clock)); };
  const auto take_expiry = [&] { return read(timer, &moment, 8); };
  std::unique_lock lock(mutex);
  pollfd timer_file{timer, POLLIN, 0};
  pollfd ready_file{eventfd(1, 0), POLLIN, 0};
  epoll_event event{};
  const std::map<std::string, std::function<void()>> ways{
      {"poll", [] { poll(nullptr, 0, lap_ms); }},
      {"ppoll", [] { ppoll(nullptr, 0, &lap, nullptr); }},
      {"pselect", [] { pselect(0, nullptr, nullptr, nullptr, &lap, nullptr); }},
      {"epoll_wait", [&] { epoll_wait(watcher, &event, 1, lap_ms); }},
      {"clock_nanosleep",
       [&] { clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, until(CLOCK_MONOTONIC), nullptr); }},
      {"sem_timedwait", [&] { sem_timedwait(&semaphore, until(CLOCK_REALTIME)); }},
      {"sem_clockwait", [&] { sem_clockwait(&semaphore, CLOCK_MONOTONIC, until(CLOCK_MONOTONIC)); }},
      {"cond_timedwait",
       [&] { pthread_cond_timedwait(condition.native_handle(), mutex.native_handle(), until(CLOCK_REALTIME)); }},
      {"cond_clockwait", [&] { condition.wait_for(lock, std::chrono::milliseconds(lap_ms)); }},
      {"futex", [&] { static_cast<void>(future.wait_for(std::chrono::milliseconds(lap_ms))); }},
      {"poll_of_what_is_ready", [&] { poll(&ready_file, 1, lap_ms); }},
      {"poll_of_no_length", [] { poll(nullptr, 0, 0); }},
      {"timerfd", take_expiry},
      {"timerfd_poll", [&] { poll(&timer_file, 1, -1), take_expiry(); }}};
  for (const auto begun = std::chrono::steady_clock::now();; ++laps) {
    ways.at(way)();
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - begun).count();
  }
}

}  // namespace

int main(int count, char** words) {
  if (count == 2) run(words[1]);
  std::thread([words] {
    pthread_setname_np(pthread_self(), "logic");
    run(words[1]);
  }).detach();
  while (true) sleep(1);
}
