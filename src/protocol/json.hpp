#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "os/error.hpp"

namespace modproof {

// Keys keep their order: it matters in `set` and `matrix`, and makes reports readable.
using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 become U+FFFD. An `indent` of -1 gives one line.
std::string to_text(const Json& value, int indent = -1);

// For the runner and its host: with the marks of marked_text.hpp.
std::string to_marked_text(const Json& value);

// A whole number prints without a fraction, and one that JSON cannot hold is shown as "nan" or "inf".
Json json_number(double number);

// A word from a command line: what it says as JSON, or else the word itself.
Json json_or_text(const std::string& word);

// Text as it is, anything else as JSON.
std::string display(const Json& value);

// A value that is longer than that as text gives way to the start of that text.
void cut_for_display(Json& value, std::size_t most_bytes);

// Throws if JSON cannot hold this path.
void require_utf8(const fs::path& path);

// Null for an empty text.
Json text_or_null(const std::string& text);

}  // namespace modproof

// Converts a structure to and from an object with these members. The library's own macro serves only its
// unordered type.
#define MODPROOF_JSON_FIELDS(Type, ...)                                        \
  inline void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {    \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))   \
  }                                                                            \
  inline void from_json(const Json& nlohmann_json_j, Type& nlohmann_json_t) {  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__)) \
  }
