#include "protocol/pattern.hpp"

#include <boost/regex.hpp>

#include "protocol/failure.hpp"

namespace modproof {

struct Pattern::Compiled : boost::regex {
  using boost::regex::regex;
};

Pattern::Pattern(std::string source) : source_(std::move(source)) {
  try {
    compiled_ = std::make_shared<Compiled>(source_);
  } catch (const boost::regex_error& error) {
    throw invalid_request("not a valid regular expression: {}", error.what());
  }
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

Names Pattern::groups_in(std::string_view text) const {
  Names groups;
  const boost::cregex_iterator end;
  for (boost::cregex_iterator match(text.data(), text.data() + text.size(), *compiled_,
                                    boost::match_not_dot_newline);
       match != end; ++match) {
    groups.push_back(match->str(1));
  }
  return groups;
}

std::optional<std::string> Pattern::with_group(std::string text, const std::string& value) const {
  boost::cmatch match;
  if (!boost::regex_search(text.c_str(), text.c_str() + text.size(), match, *compiled_) || !match[1].matched)
    return std::nullopt;
  return text.replace(static_cast<std::size_t>(match.position(1)), static_cast<std::size_t>(match.length(1)),
                      value);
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
  try {
    return boost::regex_search(line.data(), line.data() + line.size(), *compiled_);
  } catch (const std::runtime_error&) {
    throw invalid_request("the regular expression /{}/ takes too long on a line: simplify it", source_);
  }
}

}  // namespace modproof
