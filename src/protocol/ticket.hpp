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

// The command to poll, if this answer is a ticket: ours has only `seq`, and Lodestone's names that command in
// `poll`.
inline std::optional<std::string> result_command(const std::string& command, const Json& answer) {
  if (!answer.is_object() || !answer.contains("seq") || action_prefix(command).empty()) return std::nullopt;
  const std::string poll = action_prefix(command) + ".result";
  if (answer.size() != 1 && answer.value("poll", Json()) != poll + " " + answer["seq"].dump()) return std::nullopt;
  return poll;
}

// Why an action that is done has failed. Lodestone's outcome has no `ok`.
inline std::optional<std::string> failure_in(const std::string& command, const Json& outcome) {
  const Json error = outcome.value("error", Json());
  if (outcome.contains("ok")) return outcome["ok"] == false ? std::optional(display(error)) : std::nullopt;
  if (!error.is_null()) return display(error);
  if (outcome.value("timedOut", Json()) == true) return command + " has timed out in the game";
  if (outcome.value("note", Json()) == "cancelled") return command + " was cancelled";
  return std::nullopt;
}

}  // namespace modproof
