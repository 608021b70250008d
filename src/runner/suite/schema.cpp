#include "runner/suite/schema.hpp"

#include "os/files/files.hpp"
#include "protocol/value_path.hpp"
#include "runner/installation/installation.hpp"
#include "steps/step.hpp"

namespace modproof {
namespace {

Json closed_object(Json properties, const Names& required) {
  return {{"type", "object"},
          {"properties", std::move(properties)},
          {"required", required},
          {"additionalProperties", false}};
}

Json schema_of(const Parameter& parameter) {
  constexpr std::array types{"string", "integer", "number", "boolean", "array", "string"};
  if (!parameter.refused.empty()) return {{"description", "refused: " + parameter.refused}};
  if (parameter.type == Parameter::Type::object) {
    Json properties = Json::object();
    Names required;
    for (const Parameter& key : parameter.keys) {
      properties[key.name] = schema_of(key);
      if (key.required) required.push_back(key.name);
    }
    if (parameter.short_key.empty()) return closed_object(properties, required);
    return {{"anyOf", Json::array({properties[parameter.short_key], closed_object(properties, required)})}};
  }
  if (parameter.type == Parameter::Type::any) return Json::object();
  if (parameter.type == Parameter::Type::size) {
    const Json pixels{
        {"type", "integer"}, {"minimum", json_number(size_range.min)}, {"maximum", json_number(size_range.max)}};
    return {{"type", "array"}, {"items", pixels}, {"minItems", 2}, {"maxItems", 2}};
  }
  Json schema{{"type", types.at(static_cast<std::size_t>(parameter.type))}};
  if (!parameter.values.is_null()) {
    schema = {{"enum", parameter.values}};
    for (const auto& alias : parameter.aliases) schema["enum"].push_back(alias.first);
  }
  if (std::isfinite(parameter.range.min)) schema["minimum"] = json_number(parameter.range.min);
  if (std::isfinite(parameter.range.max)) schema["maximum"] = json_number(parameter.range.max);
  if (!parameter.fallback.is_null()) schema["default"] = parameter.fallback;
  return schema;
}

// No key is required, as the suite's defaults or a matrix may give it.
Json schema_of(const EnvironmentKind& kind, const Pack& pack) {
  Json properties{{"kind", {{"const", kind.name}, {"description", kind.help}}}};
  for (const Parameter& key :
       (kind.same_as.empty() ? &kind : find_named(pack.vocabulary.environments, kind.same_as))->keys) {
    if (!kind.fixed.contains(key.name)) properties[key.name] = schema_of(key);
  }
  return closed_object(properties, {});
}

}  // namespace

std::string shipped_schema(const std::string& file) { return os::read_file(tools_folder() / "schemas" / file); }

Json suite_schema() {
  Json schema = Json::parse(shipped_schema("suite.schema.json"));
  Json steps = schema_of_steps();
  std::set<Json> verbs;
  for (const Json& step : steps) verbs.insert(step["required"][0]);
  steps.push_back({{"description", "A step of the game's pack"},
                   {"type", "object"},
                   {"minProperties", 1},
                   {"propertyNames", {{"not", {{"enum", verbs}}}}}});
  schema["definitions"]["step"] = {{"anyOf", std::move(steps)}};
  schema["definitions"]["check"] = schema_of_checks();
  return schema;
}

Json suite_schema(const Pack& pack) {
  Json schema = suite_schema();
  Json parts = schema["definitions"];
  parts["env"] = {{"anyOf", Json::array()}};
  for (const EnvironmentKind& kind : pack.vocabulary.environments)
    parts["env"]["anyOf"].push_back(schema_of(kind, pack));
  // The last stands for any step of a pack.
  Json& steps = parts["step"]["anyOf"];
  steps.erase(steps.size() - 1);
  for (const StepKind& kind : pack.vocabulary.steps) {
    Json operand = schema_of(kind.operand);
    operand["description"] = kind.help;
    Json keys{{kind.name, operand}, {"timeout_s", {{"$ref", "#/definitions/timeout_s"}}}};
    for (const Parameter& key : kind.keys) keys[key.name] = schema_of(key);
    steps.push_back(closed_object(keys, {kind.name}));
  }
  Names paths;
  for (const std::string& name :
       pack.telemetry ? names_of(pack.telemetry->values) : names_of(pack.vocabulary.values)) {
    const ValuePath pattern = ValuePath::parse_pattern(name).value();
    Names indices;
    for (const std::string& index : pattern.indices) indices.push_back(index.substr(0, index.find('|')));
    paths.push_back(pattern.with_indices(indices));
  }
  parts["path"]["examples"] = paths;
  parts["event"]["examples"] = pack.telemetry ? names_of(pack.telemetry->events) : names_of(pack.vocabulary.events);
  parts["screen"]["examples"] = pack.vocabulary.screens;
  schema["definitions"] = std::move(parts);
  return schema;
}

}  // namespace modproof
