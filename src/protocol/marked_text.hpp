#pragma once

#include "protocol/json.hpp"

// What JSON cannot hold travels as a text with a mark at its start: U+FDD0, which no text of a game's keeps, and a
// letter. So no check takes it for the text that it is shown as. bridges/lua/plain.lua makes the same marks.
namespace modproof {

enum class Mark : char {
  none = 0,
  bytes = 'b',    // not UTF-8; those above 127 and the backslash are written \xNN
  number = 'n',   // nan, inf or -inf
  integer = 'i',  // one that the game's own numbers cannot hold
  key = 'k',      // a number or a boolean that is a key
  opaque = 'o',   // such as a function: nothing of it is known but that it is no plain value
  cut = 'c',      // a table of which nothing is known
};

constexpr std::string_view mark_sign = "\xEF\xB7\x90";

std::string marked(Mark mark, std::string_view shown);
Mark mark_of(std::string_view text);
Mark mark_of_value(const Json& value);

// As it is shown: without any mark in it.
std::string unmarked(std::string text);

// A game's text as a value, and back.
Json value_of_bytes(std::string_view bytes);
std::string bytes_of(const std::string& text);

// Also of inf and nan; nothing for any other value. It holds every 64-bit integer.
std::optional<long double> number_in(const Json& value);

}  // namespace modproof
