// What `modproof mcp` offers to an agent.
#pragma once

#include <functional>
#include <stop_token>

#include "cli/mcp/long_answers.hpp"
#include "cli/shell/recorder.hpp"
#include "cli/verbs/launch_verb.hpp"
#include "protocol/json.hpp"

namespace modproof::cli {

// The game that it has launched ends with it, or with this process.
class McpTools {
 public:
  using OnProgress = std::function<void(std::size_t done, std::size_t total, const std::string& message)>;

  McpTools() = default;
  McpTools(const McpTools&) = delete;
  McpTools& operator=(const McpTools&) = delete;
  ~McpTools();

  static Json list();
  // Whether it goes on beside the calls for the launched game.
  static bool is_long(const std::string& name) {
    return name == "run_tests" || name == "explore" || name == "compare" || name == "bisect";
  }
  // The result of tools/call; null if there is no such tool. A run may go on beside any other call.
  Json call(const std::string& name, const Json& arguments, const std::stop_token& token,
            const OnProgress& on_progress);

 private:
  Json carry_out(const std::string& name, const Json& arguments, const std::stop_token& token,
                 const OnProgress& on_progress);

  int start_game(const Json& arguments);
  int end_game();
  Json ask_game(const Request& request);

  std::unique_ptr<LaunchedGame> game_;
  std::optional<Recorder> recorder_;  // which then has the session of `game_`, and a stage of its own
  LongAnswers long_answers_;
};

}  // namespace modproof::cli
