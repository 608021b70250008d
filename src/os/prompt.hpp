#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "os/error.hpp"

namespace modproof::os {

// Reads lines from the terminal, with editing, history and completion. Only one may exist at a time.
class Prompt {
 public:
  // Gives every word that may follow the text before it; the prompt keeps those that match what is typed.
  using Completer = std::function<std::vector<std::string>(const std::string& before)>;

  Prompt(fs::path history_file, Completer completer);
  Prompt(const Prompt&) = delete;
  Prompt& operator=(const Prompt&) = delete;
  ~Prompt();

  // Nothing at the end of input, or on an interrupt.
  std::optional<std::string> read_line();

 private:
  fs::path history_file_;
  Completer completer_;
};

}  // namespace modproof::os
