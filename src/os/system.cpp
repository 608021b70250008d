#include "os/system.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

namespace modproof::os {
namespace {

thread_local int uninterrupted_depth = 0;
thread_local const std::stop_token* threads_token = nullptr;

}  // namespace

StoppedBy::StoppedBy(std::stop_token token)
    : token_(std::move(token)), outer_(std::exchange(threads_token, &token_)) {}

StoppedBy::~StoppedBy() { threads_token = outer_; }

bool interrupted() { return was_asked_to_end() || (threads_token != nullptr && threads_token->stop_requested()); }

void heed_interrupt() {
  if (interrupted() && uninterrupted_depth == 0) throw Interrupted();
}

Uninterrupted::Uninterrupted() { ++uninterrupted_depth; }

Uninterrupted::~Uninterrupted() { --uninterrupted_depth; }

double waking_ms() {
  constexpr double longest_gap_ms = 500;
  static std::mutex mutex;
  static double last_ms = real_ms();
  static double total_ms = 0;
  const std::lock_guard lock(mutex);
  const double now_ms = real_ms();
  total_ms += std::min(now_ms - last_ms, longest_gap_ms);
  last_ms = now_ms;
  return total_ms;
}

}  // namespace modproof::os
