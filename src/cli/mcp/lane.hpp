#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "protocol/json.hpp"

namespace modproof::cli {

// Calls that are carried out in turn, on a thread of their own. It finishes those that it has before it goes.
class Lane {
 public:
  using Work = std::function<void(const std::stop_token&)>;

  void add(Json id, Work work);
  // Stops the call with this id, whether it has begun or not.
  void cancel(const Json& id);

 private:
  struct Call {
    Json id;
    Work work;
    std::stop_source stop;
  };

  void work_off(const std::stop_token& closing);

  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::list<Call> calls_;  // the first may be under way
  std::jthread thread_{[this](const std::stop_token& closing) { work_off(closing); }};
};

}  // namespace modproof::cli
