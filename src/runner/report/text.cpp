#include "runner/report/text.hpp"

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

namespace modproof {

std::string printable(std::string_view text) {
  const std::string valid = utf8::replace_invalid(text);
  std::string result;
  for (std::string_view rest = valid; !rest.empty();) {
    const auto byte = static_cast<unsigned char>(rest[0]);
    std::size_t dropped = (byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f ? 1 : 0;
    if (rest.starts_with("\x1b["))
      dropped = std::min(rest.find_first_not_of("0123456789;?", 2), rest.size() - 1) + 1;
    if (byte == 0xc2 && static_cast<unsigned char>(rest[1]) < 0xa0) dropped = 2;  // U+0080 to U+009F
    if (rest.starts_with("\xEF\xBF\xBE") || rest.starts_with("\xEF\xBF\xBF")) dropped = 3;
    // What ends a sequence is one ASCII letter; anything else is text again.
    if (byte == 0x1b && static_cast<unsigned char>(rest[dropped - 1]) >= 0x80) --dropped;
    if (dropped == 0) result += rest[0];
    rest.remove_prefix(std::max<std::size_t>(dropped, 1));
  }
  return result;
}

std::string markup_text(std::string_view text) {
  std::string safe;
  for (const char character : printable(text)) {
    const bool is_markup = std::string_view("<>&\"'").find(character) != std::string_view::npos;
    safe += is_markup ? "&#" + std::to_string(int{character}) + ";" : std::string(1, character);
  }
  return safe;
}

std::string one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

std::string to_base64(std::string_view bytes) {
  using Digits =
      boost::archive::iterators::base64_from_binary<boost::archive::iterators::transform_width<const char*, 6, 8>>;
  std::string text(Digits(bytes.data()), Digits(bytes.data() + bytes.size()));
  return text.append((4 - text.size() % 4) % 4, '=');
}

}  // namespace modproof
