#include "runner/suite/suite_text.hpp"

#include <fmt/format.h>

#include "protocol/names.hpp"

namespace modproof {

std::string suite_text(const Json& head, const std::vector<Json>& tests) {
  Names texts;
  for (const Json& test : tests) {
    Names keys;
    for (const auto& [key, value] : test.items()) {
      const bool has_lines = key == "steps" || key == "assert";
      Names items;
      for (const Json& item : has_lines ? value : Json()) items.push_back("\n        " + to_text(item));
      keys.push_back(fmt::format("\n      {}: {}", to_text(key),
                                 has_lines ? "[" + join(items, ",") + "\n      ]" : to_text(value)));
    }
    texts.push_back(fmt::format("\n    {{{}\n    }}", join(keys, ",")));
  }
  std::string text = "{";
  for (const auto& [key, value] : head.items()) text += fmt::format("\n  {}: {},", to_text(key), to_text(value));
  return fmt::format("{}\n  \"tests\": [{}\n  ]\n}}\n", text, join(texts, ","));
}

}  // namespace modproof
