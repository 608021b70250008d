#include "protocol/pattern.hpp"

#include <pcre2.h>
#include <utf8cpp/utf8.h>

#include <array>

#include "protocol/failure.hpp"

namespace modproof {
namespace {

using MatchData = std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)>;

// A byte that is no UTF-8 is matched as U+FFFD: left as it is, no pattern could reach across it.
std::string_view as_text(std::string_view bytes, std::string& room) {
  if (utf8::is_valid(bytes.begin(), bytes.end())) return bytes;
  utf8::unchecked::replace_invalid(bytes.begin(), bytes.end(), std::back_inserter(room));
  return room;
}

}  // namespace

struct Pattern::Compiled {
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code;
};

Pattern::Pattern(std::string source) : source_(std::move(source)) {
  const std::unique_ptr<pcre2_compile_context, decltype(&pcre2_compile_context_free)> context(
      pcre2_compile_context_create(nullptr), pcre2_compile_context_free);
  pcre2_set_newline(context.get(), PCRE2_NEWLINE_ANYCRLF);
  int error = 0;
  std::size_t offset = 0;
  pcre2_code* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(source_.data()), source_.size(),
                                   PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF | PCRE2_MULTILINE, &error,
                                   &offset, context.get());
  if (code == nullptr) {
    std::array<PCRE2_UCHAR, 256> message{};
    pcre2_get_error_message(error, message.data(), message.size());
    throw invalid_request("not a valid regular expression: {}, at byte {}", reinterpret_cast<char*>(message.data()),
                          offset);
  }
  compiled_ = std::make_shared<Compiled>(Compiled{{code, pcre2_code_free}});
}

std::optional<Pattern::Match> Pattern::search(std::string_view text, std::size_t from) const {
  const MatchData data(pcre2_match_data_create(2, nullptr), pcre2_match_data_free);
  if (!compiled_) return std::nullopt;  // it was malformed, which has been said
  const int groups =
      pcre2_match(compiled_->code.get(), reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()), text.size(),
                  from, 0, data.get(), nullptr);
  if (groups == PCRE2_ERROR_NOMATCH) return std::nullopt;
  if (groups < 0)
    throw invalid_request("the regular expression /{}/ takes too long on a line: simplify it", source_);
  const std::size_t* bounds = pcre2_get_ovector_pointer(data.get());
  const bool has_group = groups != 1 && bounds[2] != PCRE2_UNSET;
  return Match{bounds[0], bounds[1],
               has_group ? std::optional(text.substr(bounds[2], bounds[3] - bounds[2])) : std::nullopt};
}

std::string Pattern::quote(std::string_view text) {
  std::string source;
  for (const char character : text) {
    if (std::string_view(R"(\^$.|?*+()[]{})").find(character) != std::string_view::npos) source += '\\';
    source += character;
  }
  return source;
}

Pattern Pattern::read(const Node& node) {
  try {
    return Pattern(node.text());
  } catch (const CommandError& error) {
    node.error(error.what());
    return {};
  }
}

Names Pattern::groups_in(std::string_view bytes) const {
  Names groups;
  std::string room;
  const std::string_view text = as_text(bytes, room);
  for (std::size_t from = 0; from <= text.size();) {
    const std::optional<Match> match = search(text, from);
    if (!match) break;
    groups.emplace_back(match->group.value_or(""));
    from = match->end + (match->end == match->begin ? 1 : 0);
  }
  return groups;
}

std::optional<std::string> Pattern::with_group(std::string text, const std::string& value) const {
  const std::optional<Match> match = search(text, 0);
  if (!match || !match->group) return std::nullopt;
  return text.replace(static_cast<std::size_t>(match->group->data() - text.data()), match->group->size(), value);
}

std::optional<std::string> Pattern::flaw() const {
  const std::size_t at = source_.find_first_of("\b\f\n\r");
  if (at == std::string::npos || source_.starts_with("(?x)")) return std::nullopt;
  if (source_[at] == '\n' || source_[at] == '\r')
    return fmt::format("the pattern {} has a line break, and is searched for in one line at a time",
                       to_text(source_));
  return fmt::format(R"(JSON or Lua has made a control character of \{0} in the pattern {1}: write \\{0})",
                     source_[at] == '\b' ? 'b' : 'f', to_text(source_));
}

Names Pattern::required_texts() const {
  // Alternatives, flags, verbs and quoting change what the rest means.
  for (const char* sign : {"|", "(?", "(*", "\\Q"}) {
    if (source_.find(sign) != std::string::npos) return {};
  }
  Names texts(1);
  for (std::size_t at = 0; at < source_.size(); ++at) {
    const char character = source_[at];
    const char next = at + 1 < source_.size() ? source_[at + 1] : '\0';
    const bool is_escape = character == '\\';
    if (is_escape && std::string_view(R"(\^$.?*+()[]{}/-: )").find(next) != std::string_view::npos) {
      texts.back() += source_[++at];
    } else if (character == '^' || character == '$' || character == '.' || character == '+' ||
               static_cast<unsigned char>(character) >= 0x80) {
      texts.emplace_back();
    } else if (is_escape && std::string_view("dDsSwWbBAz").find(next) != std::string_view::npos) {
      ++at;
      texts.emplace_back();
    } else if (character == '?' || character == '*' || character == '{') {
      if (!texts.back().empty()) texts.back().pop_back();
      if (character == '{') break;
      texts.emplace_back();
    } else if (is_escape || character == '(' || character == '[') {
      break;
    } else {
      texts.back() += character;
    }
  }
  return texts;
}

bool Pattern::found_in(std::string_view line) const {
  std::string room;
  return search(as_text(line, room), 0).has_value();
}

}  // namespace modproof
