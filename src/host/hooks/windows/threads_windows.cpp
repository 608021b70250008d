// Threads matter only to snapshots and to turns, and a Windows game has neither.

#include "host/hooks/threads.hpp"
#include "host/hooks/turns.hpp"
#include "os/error.hpp"

namespace modproof::host::hooks {

void track_threads() {}

bool set_in_mod(bool /*in_mod*/) { return false; }

bool has_thread_of_mod() { return false; }

struct ParkedWorkers::State {};

ParkedWorkers::ParkedWorkers(const std::vector<std::string>& /*name_parts*/) {}

ParkedWorkers::~ParkedWorkers() = default;

void ParkedWorkers::restart() {}

void make_threads_take_turns(const std::vector<std::string>& /*name_parts*/) {
  throw Error("the threads of a Windows game cannot take turns: remove \"turns\" from the pack");
}

void give_turns() {}

std::uintptr_t worker_at_work() { return 0; }

void revive_workers() {}

}  // namespace modproof::host::hooks
