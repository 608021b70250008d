#include "pack/parameter.hpp"

#include <algorithm>

namespace modproof {

Parameter Parameter::declare(const Node& declaration) {
  const Names types{"text", "integer", "number", "boolean", "list", "fixture", "object", "size", "any"};
  Parameter parameter;
  parameter.name = declaration.key();
  Fields fields(declaration);
  if (const auto type = fields.find("type")) {
    const auto found = std::ranges::find(types, type->one_of(types));
    if (found != types.end()) parameter.type = static_cast<Type>(found - types.begin());
  }
  parameter.range.min = fields.number("min").value_or(Range().min);
  parameter.range.max = fields.number("max", {.min = parameter.range.min}).value_or(Range().max);
  for (const Node& value : fields.items("values")) parameter.values.push_back(value.json());
  for (const Node& key : fields.members("keys")) parameter.keys.push_back(declare(key));
  for (const Node& alias : fields.members("aliases")) parameter.aliases[alias.key()] = alias.text();
  if (const auto key = fields.find("short")) parameter.short_key = key->one_of(names_of(parameter.keys));
  parameter.required = fields.boolean("required");
  parameter.needs_graphics = fields.boolean("graphics");
  parameter.refused = fields.text("refused");
  parameter.label = fields.text("label");
  parameter.needs = fields.texts("needs");
  parameter.holds = fields.texts("holds");
  if (const auto fallback = fields.find("default")) parameter.fallback = parameter.read(*fallback);
  return parameter;
}

Json Parameter::read(const Node& node) const {
  if (!refused.empty()) return node.json();
  if (const auto alias = aliases.find(display(node.json())); alias != aliases.end()) return alias->second;
  if (!values.is_null()) {
    Names allowed;
    for (const Json& value : values) allowed.push_back(display(value));
    if (std::find(values.begin(), values.end(), node.json()) != values.end()) return node.json();
    if (type == Type::text) return node.one_of(allowed);
    node.error(fmt::format("expected {}, got {}", join(allowed, " or "), to_text(node.json())));
    return node.json();
  }
  switch (type) {
    case Type::integer: return node.integer(range);
    case Type::number: return json_number(node.number(range));
    case Type::boolean: return node.boolean();
    case Type::list:
      if (node.json() == Json::array() && range.min != 0) node.error("the list is empty");
      return node.texts();
    case Type::size:
      if (!node.json().is_array() || node.json().size() != 2) {
        node.expected("[width, height]");
        return Json::array({0, 0});
      }
      return Json::array({node.items()[0].integer(size_range), node.items()[1].integer(size_range)});
    case Type::any: return node.json();
    case Type::object: {
      Json result = Json::object();
      if (const Parameter* key = node.json().is_object() ? nullptr : find_named(keys, short_key))
        return {{short_key, key->read(node)}};
      Fields fields(node);
      read_parameters(keys, fields, result);
      return result;
    }
    default: return node.text();
  }
}

void read_parameters(const std::vector<Parameter>& keys, Fields& fields, Json& result) {
  for (const Parameter& key : keys) {
    if (result.contains(key.name)) continue;
    if (const auto node = key.required ? fields.require(key.name) : fields.find(key.name)) {
      result[key.name] = key.read(*node);
    } else if (!key.fallback.is_null()) {
      result[key.name] = key.fallback;
    }
  }
}

}  // namespace modproof
