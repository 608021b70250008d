// What happens when code in the game's process faults.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "os/error.hpp"

namespace modproof::os {

// The places of a thread's calls, the innermost first, each as "<file>+0x<offset>". See os/symbols.hpp.
// On Windows they have their names already.
using Places = std::vector<std::string>;

struct Fault {
  std::string signal;
  Places places;
  std::vector<std::string> rough_names;  // of the same, for the log
};

// Stops it for good. Empty if it does not answer.
Places places_of_game_thread();

// Call on the game's thread. A fault outside `guarded` leaves its stack in `crash_file`, then takes its course.
void watch_for_faults(const fs::path& crash_file);

// Reads and removes what a crash left; empty if it left nothing.
Places take_crash_stack(const fs::path& crash_file);

std::optional<Fault> run_guarded(void (*body)(const void*), const void* context);

// Runs `body`, and comes back if it faults or aborts. Its destructors then do not run.
template <class Body>
std::optional<Fault> guarded(const Body& body) {
  return run_guarded([](const void* context) { (*static_cast<const Body*>(context))(); }, &body);
}

}  // namespace modproof::os
