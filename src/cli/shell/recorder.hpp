#pragma once

#include "cli/common_flags.hpp"

namespace modproof::cli {

// The shell, on a game in lockstep, where each line is the step that a test would take. Writes that test to `file`,
// and returns the exit code.
int record_session(const Session& session, const SessionFlags& flags, const fs::path& file, const fs::path& output);

}  // namespace modproof::cli
