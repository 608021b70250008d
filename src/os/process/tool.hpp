#pragma once
// A program of the user's own, such as git, which runs outside any sandbox.

#include <string>
#include <vector>

namespace modproof::os {

struct ToolResult {
  bool has_worked = false;
  std::string output;
  std::string errors;
};

// Runs it with no input, and without the variables `withheld`. Throws if it is not on PATH, or Interrupted.
ToolResult run_tool(const std::vector<std::string>& command, const std::vector<std::string>& withheld = {});

}  // namespace modproof::os
