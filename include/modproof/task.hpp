// Work that takes several frames, written as a coroutine.
#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

namespace modproof {

// `co_await next_frame;` lets the game run one frame.
inline constexpr std::suspend_always next_frame{};

namespace detail {

struct Promise {
  std::coroutine_handle<> inner;  // the task that this one is waiting for
  Promise* inner_promise = nullptr;
  std::exception_ptr error;

  static std::suspend_always initial_suspend() noexcept { return {}; }
  static std::suspend_always final_suspend() noexcept { return {}; }
  void unhandled_exception() noexcept { error = std::current_exception(); }

  bool advance(std::coroutine_handle<> self) {
    if (inner && !inner_promise->advance(inner)) return false;
    inner = nullptr;
    self.resume();
    return self.done();
  }
};

template <class T>
struct Result : Promise {
  std::optional<T> value;
  void return_value(T result) { value = std::move(result); }
  T take() { return std::move(*value); }
};

template <>
struct Result<void> : Promise {
  void return_void() {}
  void take() {}
};

}  // namespace detail

// Does nothing until it is awaited or polled. Destroying it cancels it, and runs its locals' destructors.
template <class T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type : detail::Result<T> {  // NOLINT(readability-identifier-naming)
    Task get_return_object() { return Task(Handle::from_promise(*this)); }
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  // Runs up to the next frame. True once finished; `take` then gives the result, or throws.
  bool poll() { return handle_.done() || handle_.promise().advance(handle_); }
  T take() {
    if (handle_.promise().error) std::rethrow_exception(handle_.promise().error);
    return handle_.promise().take();
  }

  bool await_ready() { return poll(); }
  template <class Outer>
  void await_suspend(std::coroutine_handle<Outer> outer) {
    outer.promise().inner = handle_;
    outer.promise().inner_promise = &handle_.promise();
  }
  T await_resume() { return take(); }

 private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Task(Handle handle) : handle_(handle) {}
  Handle handle_;
};

// Waits until a game has come to rest after an action: `min_frames` at least, and then until `is_ready()` has held
// for `in_a_row` frames, as a game often looks ready for a moment between two parts of its work.
template <class Predicate>
Task<> settle(Predicate is_ready, int min_frames = 2, int in_a_row = 3) {
  for (int frame = 1, ready = 0; ready < in_a_row; ++frame) {
    co_await next_frame;
    ready = frame >= min_frames && is_ready() ? ready + 1 : 0;
  }
}

}  // namespace modproof
