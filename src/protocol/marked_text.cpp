#include "protocol/marked_text.hpp"

#include <utf8cpp/utf8.h>

namespace modproof {

std::string marked(Mark mark, std::string_view shown) {
  return fmt::format("{}{}{}", mark_sign, static_cast<char>(mark), shown);
}

Mark mark_of(std::string_view text) {
  return text.size() > mark_sign.size() && text.starts_with(mark_sign) ? Mark{text[mark_sign.size()]} : Mark::none;
}

Mark mark_of_value(const Json& value) {
  return value.is_string() ? mark_of(value.get_ref<const std::string&>()) : Mark::none;
}

std::string unmarked(std::string text) {
  std::size_t kept = text.find(mark_sign);
  if (kept == std::string::npos) return text;
  for (std::size_t at = kept; at < text.size();) {
    const bool is_mark = text.compare(at, mark_sign.size(), mark_sign) == 0 &&
                         at + mark_sign.size() < text.size() &&
                         std::string_view("bnikoc").find(text[at + mark_sign.size()]) != std::string_view::npos;
    if (is_mark) {
      at += mark_sign.size() + 1;
    } else {
      text[kept++] = text[at++];
    }
  }
  text.resize(kept);
  return text;
}

Json value_of_bytes(std::string_view bytes) {
  if (utf8::is_valid(bytes.begin(), bytes.end()) && bytes.find(mark_sign) == std::string_view::npos) return bytes;
  std::string shown;
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    shown += code > 127 || byte == '\\' ? fmt::format("\\x{:02X}", code) : std::string(1, byte);
  }
  return marked(Mark::bytes, shown);
}

std::string bytes_of(const std::string& text) {
  std::string shown = unmarked(text);
  if (mark_of(text) != Mark::bytes) return shown;
  std::string bytes;
  for (std::size_t at = 0; at < shown.size(); ++at) {
    const bool is_escape = shown[at] == '\\' && at + 3 < shown.size();
    bytes += is_escape ? static_cast<char>(std::strtol(shown.substr(at + 2, 2).c_str(), nullptr, 16)) : shown[at];
    if (is_escape) at += 3;
  }
  return bytes;
}

std::optional<long double> number_in(const Json& value) {
  if (value.is_number_unsigned()) return value.get<std::uint64_t>();
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (value.is_number()) return value.get<double>();
  if (mark_of_value(value) != Mark::number) return std::nullopt;
  return std::strtod(display(value).c_str(), nullptr);
}

}  // namespace modproof
