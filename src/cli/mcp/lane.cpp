#include "cli/mcp/lane.hpp"

namespace modproof::cli {

void Lane::add(Json id, Work work) {
  const std::lock_guard lock(mutex_);
  calls_.push_back({std::move(id), std::move(work), {}});
  has_work_.notify_one();
}

void Lane::cancel(const Json& id) {
  const std::lock_guard lock(mutex_);
  for (Call& call : calls_) {
    if (call.id == id) call.stop.request_stop();
  }
}

void Lane::work_off(const std::stop_token& closing) {
  for (std::unique_lock lock(mutex_); has_work_.wait(lock, closing, [this] { return !calls_.empty(); });
       calls_.pop_front()) {
    const Call& call = calls_.front();
    lock.unlock();
    if (!call.stop.stop_requested()) call.work(call.stop.get_token());
    lock.lock();
  }
}

}  // namespace modproof::cli
