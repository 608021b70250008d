#pragma once

#include <string>

#include "protocol/names.hpp"
#include "runner/session/client.hpp"

namespace modproof::cli {

// Reads a line of the shell: `[as <id>] <command> [argument...]`, or a step as JSON. Words are split at spaces,
// but not inside quotes or brackets. The command is empty for a blank line or a # comment.
Request read_shell_line(const std::string& line);

// The words that may follow `before`: commands at first, then the game's values, functions and the like.
Names complete_shell_line(Client& client, const std::string& before);

}  // namespace modproof::cli
