#pragma once

#include <functional>

#include "runner/session/client.hpp"

namespace modproof::cli {

// Takes lines from the terminal, or as a script from standard input, and has a game carry them out.
class Shell {
 public:
  // Throws Error if the request does not work.
  using Executor = std::function<Json(const Request&)>;

  // Without an executor, each request goes to the endpoint as it is.
  explicit Shell(const std::string& endpoint, Executor executor = nullptr)
      : client_(endpoint), executor_(std::move(executor)) {}

  // Returns false if it ran a script, and a line of that did not work.
  bool run();

 private:
  void converse();
  void run_script();
  // Returns whether to go on.
  bool execute(const std::string& line);
  void print_help(const std::vector<Json>& topics);

  Client client_;
  Executor executor_;
  std::string place_;
  bool has_failed_ = false;
};

}  // namespace modproof::cli
