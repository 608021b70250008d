// The answer of a command that has only started an action. docs/sdk.md describes it.
#pragma once

#include <optional>
#include <string>

#include "protocol/json.hpp"

namespace modproof {

// "a" for "a.move"; empty for a name without a dot.
inline std::string action_prefix(const std::string& command) {
  const std::size_t dot = command.rfind('.');
  return dot == std::string::npos ? "" : command.substr(0, dot);
}

// The command to poll, if this answer is a ticket.
inline std::optional<std::string> result_command(const std::string& command, const Json& answer) {
  if (!answer.is_object() || answer.size() != 1 || !answer.contains("seq") || action_prefix(command).empty())
    return std::nullopt;
  return action_prefix(command) + ".result";
}

}  // namespace modproof
