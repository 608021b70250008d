#pragma once

#include <string>
#include <vector>

#include "protocol/document.hpp"

namespace modproof {

constexpr Range size_range{16, 4096};

// An environment's key or a step's operand, as a pack declares it.
struct Parameter {
  enum class Type : std::uint8_t { text, integer, number, boolean, list, fixture, object, size, any };

  std::string name;
  Type type = Type::text;
  Range range;
  Json values;                                 // a list of what is allowed; null for anything
  std::map<std::string, std::string> aliases;  // other words for its values
  Json fallback;
  bool required = false;
  bool needs_graphics = false;  // unless it is false
  std::string refused;          // why the game has no meaning for it
  std::string label;            // how a start's label shows it: "{} rounds"
  Names needs;                  // rows; in a name, {} stands for the value
  Names holds;                  // for a fixture: the files that its save must have
  std::vector<Parameter> keys;
  std::string short_key;  // the one of those whose value may stand for the object

  static Parameter declare(const Node& declaration);

  // Checks what a test gives, and returns it in one form, with an object's defaults filled in.
  Json read(const Node& node) const;
};

// Reads the `keys` of an object into `result`, in the order in which they are declared.
void read_parameters(const std::vector<Parameter>& keys, Fields& fields, Json& result);

}  // namespace modproof
