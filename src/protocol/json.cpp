#include "protocol/json.hpp"

#include <fmt/core.h>

#include <cmath>

#include "protocol/document.hpp"
#include "protocol/marked_text.hpp"

namespace modproof {

std::string to_text(const Json& value, int indent) {
  return unmarked(value.dump(indent, ' ', false, Json::error_handler_t::replace));
}

std::string to_marked_text(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json json_number(double number) {
  if (!std::isfinite(number)) return marked(Mark::number, std::isnan(number) ? "nan" : fmt::format("{}", number));
  if (number == std::trunc(number) && std::abs(number) < 0x1p53) return static_cast<std::int64_t>(number);
  return number;
}

Json json_or_text(const std::string& word) {
  const Document document("", word);
  return document.has_errors() ? Json(word) : document.root().json();
}

void cut_for_display(Json& value, std::size_t most_bytes) {
  if (!value.is_structured() && !value.is_string()) return;
  if (const std::string text = display(value); text.size() > most_bytes) value = shortened(text, most_bytes);
}

void require_utf8(const fs::path& path) {
  if (Json::parse(to_text(path.string())) != path.string())
    throw Error("a name in {} is not UTF-8: rename that file or folder", path.string());
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::string display(const Json& value) {
  return value.is_string() ? unmarked(value.get<std::string>()) : to_text(value);
}

}  // namespace modproof
