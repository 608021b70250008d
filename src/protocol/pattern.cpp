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

Pattern Pattern::read(const Node& node) {
  try {
    return Pattern(node.text());
  } catch (const CommandError& error) {
    node.error(error.what());
    return {};
  }
}

bool Pattern::found_in(std::string_view line) const {
  try {
    return boost::regex_search(line.data(), line.data() + line.size(), *compiled_);
  } catch (const std::runtime_error&) {
    throw invalid_request("the regular expression /{}/ takes too long on a line: simplify it", source_);
  }
}

}  // namespace modproof
