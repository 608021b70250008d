// A forked copy has only the thread that forked. These are the workers that it cannot do without.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace modproof::host::hooks {

// Call before the game starts its threads.
void track_threads();

// Waits until each thread with one of `name_parts` in its name is idle, and keeps them so while it lives.
class ParkedWorkers {
 public:
  explicit ParkedWorkers(const std::vector<std::string>& name_parts);
  ~ParkedWorkers();

  // In the copy: starts each of them again from its beginning.
  void restart();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace modproof::host::hooks
