#include <editline/readline.h>

#include <clocale>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "os/prompt.hpp"

namespace modproof::os {
namespace {

const Prompt::Completer* active_completer = nullptr;
std::vector<std::string> candidates;

char* next_candidate(const char* typed, int /*call*/) {
  while (!candidates.empty()) {
    const std::string candidate = std::move(candidates.back());
    candidates.pop_back();
    if (candidate.starts_with(typed)) return strdup(candidate.c_str());
  }
  return nullptr;
}

char** complete(const char* typed, int start, int /*end*/) {
  rl_attempted_completion_over = 1;
  candidates = (*active_completer)(std::string(rl_line_buffer, static_cast<std::size_t>(start)));
  return rl_completion_matches(typed, next_candidate);
}

}  // namespace

Prompt::Prompt(fs::path history_file, Completer completer)
    : history_file_(std::move(history_file)), completer_(std::move(completer)) {
  std::setlocale(LC_CTYPE, "");
  active_completer = &completer_;
  rl_attempted_completion_function = complete;
  using_history();
  stifle_history(1000);
  read_history(history_file_.c_str());
}

Prompt::~Prompt() {
  write_history(history_file_.c_str());
  active_completer = nullptr;
}

std::optional<std::string> Prompt::read_line() {
  const std::unique_ptr<char, void (*)(void*)> line(readline("> "), std::free);
  if (!line) return std::nullopt;
  if (*line != '\0') add_history(line.get());
  return line.get();
}

}  // namespace modproof::os
