#include "cli/shell/shell_line.hpp"

#include <algorithm>
#include <map>

namespace modproof::cli {
namespace {

constexpr double longest_timeout_s = 600;

// Where the word that starts at `at` ends. Only a word that starts as JSON does, or a value after "=", has brackets
// that count: those of a regular expression need not be balanced.
std::size_t end_of_word(const std::string& line, std::size_t at) {
  const std::size_t start = at;
  int depth = 0;
  for (; at < line.size() && (depth > 0 || (line[at] != ' ' && line[at] != '\t')); ++at) {
    const char character = line[at];
    const bool opens_value = at == start || line[at - 1] == '=' || depth > 0;
    if (opens_value && (character == '"' || character == '\'')) {
      for (++at; at < line.size() && line[at] != character; ++at) {
        if (character == '"' && line[at] == '\\') ++at;
      }
      if (at >= line.size()) throw Error("the closing {} is missing", character);
    }
    if (opens_value && (character == '{' || character == '[')) ++depth;
    if (depth > 0 && (character == '}' || character == ']')) --depth;
  }
  if (depth > 0) throw Error("a closing bracket is missing");
  return at;
}

Json read_word(const std::string& word) {
  const std::size_t quote = word.find_first_of("'\"");
  const bool is_quoted =
      quote != std::string::npos && (quote == 0 || word[quote - 1] == '=') && word.back() == word[quote];
  Json value = json_or_text(word);
  if (!is_quoted || value != word) return value;
  // Within single quotes, or double ones that hold no valid JSON, such as a regular expression.
  return quote > 0 && word[quote] == '"' ? word
                                         : word.substr(0, quote) + word.substr(quote + 1, word.size() - quote - 2);
}

}  // namespace

Request read_shell_line(const std::string& line) {
  std::vector<Json> words;
  const std::string text = line.substr(0, line.find_last_not_of(" \t\r") + 1);
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t", at)) != std::string::npos;) {
    // What follows is in the game's own language, with its own quotes and its own use for #.
    if (words.size() == 1 && words[0] == "console") {
      words.emplace_back(text.substr(at));
      break;
    }
    if (text[at] == '#') break;
    const std::size_t start = std::exchange(at, end_of_word(text, at));
    words.push_back(read_word(text.substr(start, at - start)));
  }
  Request request{.timeout_s = longest_timeout_s};
  if (words.size() > 2 && words[0] == "as") {
    request.as = words[1];
    words.erase(words.begin(), words.begin() + 2);
  }
  if (words.empty()) return request;
  if (words[0].is_object()) words.insert(words.begin(), "step");
  request.command = display(words[0]);
  request.args.assign(words.begin() + 1, words.end());
  return request;
}

Names complete_shell_line(Client& client, const std::string& before) {
  const std::map<std::string, std::string> kind_after{{"", "command"},
                                                      {"help", "command"},
                                                      {"command", "command"},
                                                      {"event", "event"},
                                                      {"events", "event"},
                                                      {"call", "function"},
                                                      {"builtin", "function"},
                                                      {"vars", "object"},
                                                      {"object-count", "object"},
                                                      {"instance-get", "object"},
                                                      {"instance-set", "object"}};
  const std::string trimmed = before.substr(0, before.find_last_not_of(' ') + 1);
  const std::string last_word = trimmed.substr(trimmed.rfind(' ') + 1);
  if (last_word == "wait") return {"event", "log", "screen", "ms", "frames", "value"};
  const std::string kind = kind_after.contains(last_word) ? kind_after.at(last_word) : "value";

  Names words = last_word.empty() ? Names{"help", "quit"} : Names();
  const Json known = client.send("find").result;
  for (const Json& entry : known) {
    const bool fits = entry["kind"] == kind || (last_word == "spy" && entry["kind"] == "function");
    if (fits) words.push_back(entry["name"].get<std::string>());
  }
  return words;
}

}  // namespace modproof::cli
