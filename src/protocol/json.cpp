#include "protocol/json.hpp"

#include <fmt/core.h>

#include <cmath>

#include "protocol/document.hpp"

namespace modproof {

std::string to_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json json_number(double number) {
  if (!std::isfinite(number)) return fmt::format("{}", number);
  if (number == std::trunc(number) && std::abs(number) < 0x1p53) return static_cast<std::int64_t>(number);
  return number;
}

Json json_or_text(const std::string& word) {
  const Document document("", word);
  return document.has_errors() ? Json(word) : document.root().json();
}

void require_utf8(const fs::path& path) {
  if (Json::parse(to_text(path.string())) != path.string())
    throw Error("a name in {} is not UTF-8: rename that file or folder", path.string());
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::string display(const Json& value) { return value.is_string() ? value.get<std::string>() : to_text(value); }

}  // namespace modproof
