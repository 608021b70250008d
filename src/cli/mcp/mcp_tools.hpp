// What `modproof mcp` offers to an agent.
#pragma once

#include <functional>
#include <stop_token>

#include "protocol/json.hpp"

namespace modproof::cli {

// It ends the game that it has launched when it goes.
class McpTools {
 public:
  using OnProgress = std::function<void(std::size_t done, std::size_t total, const std::string& message)>;

  McpTools() = default;
  McpTools(const McpTools&) = delete;
  McpTools& operator=(const McpTools&) = delete;
  ~McpTools();

  static Json list();
  // The result of tools/call; null if there is no such tool. A run may go on beside any other call.
  Json call(const std::string& name, const Json& arguments, const std::stop_token& token,
            const OnProgress& on_progress);

 private:
  Json carry_out(const std::string& name, const Json& arguments, const std::stop_token& token,
                 const OnProgress& on_progress);

  int launched_ = 0;  // that game's process
};

}  // namespace modproof::cli
