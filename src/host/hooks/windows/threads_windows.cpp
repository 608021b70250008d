// Threads matter only to snapshots and to turns, and a Windows game has neither.

#include "host/hooks/threads.hpp"
#include "os/error.hpp"

namespace modproof::host::hooks {

void track_threads() {}

void make_threads_take_turns(const Turns& rules) {
  if (!rules.threads.empty())
    throw Error("the threads of a Windows game cannot take turns: remove \"turns\" from the pack");
}

bool set_in_mod(bool /*in_mod*/) { return false; }

void set_in_script(bool /*in_script*/) {}

bool has_thread_of_mod() { return false; }

std::string thread_on_real_time() { return {}; }

bool are_free_threads_at_work() { return false; }

bool give_turns(Workers /*which*/) { return false; }

std::int64_t next_deadline(Workers /*which*/) { return never; }

void note_fork() {}

}  // namespace modproof::host::hooks
