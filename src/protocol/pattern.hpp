#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "protocol/document.hpp"

namespace modproof {

// A regular expression in Perl's syntax, on text. ^ and $ hold at each line.
class Pattern {
 public:
  Pattern() = default;
  explicit Pattern(std::string source);             // throws if it is malformed
  static std::string quote(std::string_view text);  // the source that matches just that
  static Pattern read(const Node& node);

  const std::string& source() const { return source_; }

  // Whether it matches anywhere in the line. Throws if the search runs away.
  bool found_in(std::string_view line) const;
  // Why it is hardly what was meant for a line of the log, if it is not.
  std::optional<std::string> flaw() const;

  // Texts that each match holds. It knows only the plainest patterns, and for any other finds fewer or none.
  Names required_texts() const;

  // The first group of each match, in a text of many lines.
  Names groups_in(std::string_view text) const;
  // The text with `value` in the place of the first match's first group; nothing if there is no match.
  std::optional<std::string> with_group(std::string text, const std::string& value) const;

 private:
  struct Compiled;
  struct Match {
    std::size_t begin;
    std::size_t end;
    std::optional<std::string_view> group;
  };
  std::optional<Match> search(std::string_view text, std::size_t from) const;

  std::string source_;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace modproof
