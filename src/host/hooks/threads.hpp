// A forked copy has only the thread that forked. These are the workers that it cannot do without.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace modproof::host::hooks {

// Call before the game starts its threads.
void track_threads();

// Whether the threads that the calling thread starts from now on are a mod's. Returns what held before.
bool set_in_mod(bool in_mod);

// Whether a thread that a mod started, or one of theirs, is running.
bool has_thread_of_mod();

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
