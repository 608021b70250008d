#include "cli/mcp/long_answers.hpp"

#include "os/error.hpp"

namespace modproof::cli {
namespace {

constexpr std::size_t longest_answer = 16'000;

std::string part_of(const std::string& text, std::size_t answer, std::size_t from) {
  std::size_t end = std::min(from + longest_answer, text.size());
  if (end == text.size()) return text.substr(from);
  while (end > from && (static_cast<unsigned char>(text[end]) & 0xC0) == 0x80) --end;  // within a character
  return fmt::format(
      R"({}{}[Cut at {} of {} bytes. Ask for less, or call the tool more with {{"answer": {}, "from": {}}}])",
      text.substr(from, end - from), '\n', end, text.size(), answer, end);
}

}  // namespace

std::string LongAnswers::first_part(std::string text) {
  constexpr std::size_t most_kept = 8;
  if (text.size() <= longest_answer) return text;
  const std::lock_guard lock(mutex_);
  const std::size_t answer = kept_.empty() ? 1 : kept_.rbegin()->first + 1;
  if (kept_.size() == most_kept) kept_.erase(kept_.begin());
  return part_of(kept_[answer] = std::move(text), answer, 0);
}

std::string LongAnswers::part(std::size_t answer, std::size_t from) {
  const std::lock_guard lock(mutex_);
  const auto found = kept_.find(answer);
  if (found == kept_.end()) throw Error("there is no answer {}, or no longer: make that call again", answer);
  if (from > found->second.size()) throw Error("answer {} has only {} bytes", answer, found->second.size());
  return part_of(found->second, answer, from);
}

}  // namespace modproof::cli
