#include "runner/installation/placeholders.hpp"

#include <algorithm>

#include "os/error.hpp"

namespace modproof {
namespace {

void require_harmless(const std::string& name, const std::string& value) {
  const fs::path path = value;
  if (value.find_first_of("\r\n\0", 0, 3) != std::string::npos || std::ranges::count(path, "..") > 0)
    throw Error("{} cannot hold a line break, or \"..\" as a part of a path", name);
}

}  // namespace

std::string expand(const std::string& text, const Placeholders& placeholders) {
  std::string result;
  std::size_t at = 0;
  for (std::size_t open = 0; (open = text.find('{', at)) != std::string::npos;) {
    if (text.compare(open, 2, "{{") == 0) {
      result.append(text, at, open + 1 - at);
      at = open + 2;
      continue;
    }
    const std::size_t close = text.find('}', open);
    const std::string name = text.substr(open + 1, close - open - 1);
    const auto found = placeholders.find(name);
    if (close == std::string::npos || (found == placeholders.end() && !name.starts_with("env."))) {
      throw Error("the pack's \"{}\" has a placeholder that is not known there", text);
    }
    // It comes from a test, and goes into paths and into the game's settings.
    if (found != placeholders.end() && name.starts_with("env.")) require_harmless(name, found->second);
    result.append(text, at, open - at).append(found != placeholders.end() ? found->second : "");
    at = close + 1;
  }
  return result.append(text, at);
}

}  // namespace modproof
