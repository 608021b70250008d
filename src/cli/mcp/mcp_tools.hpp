// What `modproof mcp` offers to an agent.
#pragma once

#include "protocol/json.hpp"

namespace modproof::cli {

// It ends the game that it has launched when it goes.
class McpTools {
 public:
  McpTools() = default;
  McpTools(const McpTools&) = delete;
  McpTools& operator=(const McpTools&) = delete;
  ~McpTools();

  static Json list();
  // The result of tools/call; null if there is no such tool.
  Json call(const std::string& name, const Json& arguments);

 private:
  Json carry_out(const std::string& name, const Json& arguments);

  int launched_ = 0;  // that game's process
};

}  // namespace modproof::cli
