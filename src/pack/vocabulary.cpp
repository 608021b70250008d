#include "pack/reading.hpp"
#include "protocol/value_path.hpp"

namespace modproof {
namespace {

NativeType read_type(const Node& node) {
  const Names& types = native_type_names();
  const auto found = std::ranges::find(types, node.one_of(types));
  return found == types.end() ? NativeType::none : static_cast<NativeType>(found - types.begin());
}

EnvironmentKind read_environment(const Node& node, const Pack& pack) {
  Fields fields(node);
  EnvironmentKind kind{node.key(), fields.text("help"), {}, fields.texts("needs"), {}};
  for (const Node& key : fields.members("keys")) kind.keys.push_back(Parameter::declare(key));
  if (const auto other = fields.find("same_as"))
    kind.same_as = other->one_of(names_of(pack.vocabulary.environments));
  for (const Node& key : fields.members("fixed")) kind.fixed[key.key()] = key.json();
  return kind;
}

StepKind read_step_kind(const Node& node) {
  Fields fields(node);
  const auto operand = fields.require("operand");
  StepKind kind{node.key(),
                fields.text("help"),
                operand ? Parameter::declare(*operand) : Parameter(),
                fields.boolean("jumps"),
                {}};
  for (const Node& key : fields.members("keys")) kind.keys.push_back(Parameter::declare(key));
  return kind;
}

ValueKind read_value(const Node& node, const Names& rows) {
  Fields fields(node);
  ValueKind kind{node.key(), fields.text("help"), fields.texts("needs"), {}, NativeType::none, false, {}};
  if (!ValuePath::parse_pattern(kind.name)) node.key_error("this is no pattern of a value path");
  if (const auto row = fields.find("row")) {
    kind.row = row->one_of(rows);
    kind.needs.push_back(kind.row);
    if (const auto type = fields.require("type")) kind.type = read_type(*type);
    kind.writable = fields.boolean("writable");
    kind.range.min = fields.number("min").value_or(Range().min);
    kind.range.max = fields.number("max", {.min = kind.range.min}).value_or(Range().max);
  }
  return kind;
}

FunctionKind read_function(const Node& node, const Names& rows) {
  Fields fields(node);
  FunctionKind kind;
  kind.name = node.key();
  kind.help = fields.text("help");
  if (const auto row = fields.require("row")) kind.row = row->one_of(rows);
  kind.self = fields.text("self");
  kind.builtin = fields.boolean("builtin");
  for (const Node& argument : fields.items("args")) kind.args.push_back(read_type(argument));
  const auto floats =
      std::ranges::count(kind.args, NativeType::float32) + std::ranges::count(kind.args, NativeType::float64);
  if (floats > 8 || std::ssize(kind.args) - floats > 4) {
    node.error("a function can have 8 floating-point arguments and 4 others at most");
  }
  if (const auto returns = fields.find("returns")) kind.returns = read_type(*returns);
  if (const auto example = fields.find("example")) kind.example = example->json();
  return kind;
}

PadAlias read_alias(const Node& node) {
  if (node.json().is_string()) return {node.key(), node.text()};
  Fields fields(node);
  return {node.key(), fields.required_text("axis"), fields.number("value", {-1, 1}).value_or(1)};
}

}  // namespace

const Names& native_type_names() {
  static const auto* names = new Names{"void", "bool", "int", "float", "double", "string"};
  return *names;
}

void read_vocabulary(Fields& fields, Pack& pack) {
  const Names rows = names_of(pack.rows);
  for (const Node& node : fields.members("environments"))
    pack.vocabulary.environments.push_back(read_environment(node, pack));
  for (const Node& node : fields.members("steps")) pack.vocabulary.steps.push_back(read_step_kind(node));
  for (const Node& node : fields.members("values")) pack.vocabulary.values.push_back(read_value(node, rows));
  for (const Node& node : fields.members("functions"))
    pack.vocabulary.functions.push_back(read_function(node, rows));
  for (const Node& node : fields.members("pad")) pack.vocabulary.pad_aliases.push_back(read_alias(node));
  for (const Node& node : fields.members("events")) {
    Fields event(node);
    pack.vocabulary.events.push_back({node.key(), event.text("help"), event.texts("needs")});
  }
  if (const auto node = fields.find("screens")) {
    Fields screens(*node);
    pack.vocabulary.screens = screens.texts("names");
    pack.vocabulary.screen_aliases = read_texts_by_key(screens, "aliases");
    pack.vocabulary.screen_needs = screens.texts("needs");
  }
}

}  // namespace modproof
