#include "protocol/condition.hpp"

#include <array>

namespace modproof {
namespace {

using Kind = Condition::Kind;

constexpr std::array<const char*, 5> keys{"between", "greater_than", "less_than", "equals", "is"};

Condition read_condition(Kind kind, const Node& node) {
  Condition condition{kind, {}};
  if (kind != Kind::between) {
    const bool is_ordering = kind == Kind::greater_than || kind == Kind::less_than;
    if (is_ordering && !node.json().is_string()) node.number();
    condition.operands.push_back(node.json());
  } else if (node.json().is_array() && node.json().size() == 2 &&
             (node.json()[0].is_string() || node.json()[1].is_string())) {
    for (const Node& bound : node.items()) {
      if (!bound.json().is_string()) bound.number();
      condition.operands.push_back(bound.json());
    }
  } else {
    const Range bounds = read_bounds(node);
    condition.operands = {json_number(bounds.min), json_number(bounds.max)};
  }
  return condition;
}

bool is_reference(const Condition& condition, const Json& operand) {
  return condition.kind != Kind::is && operand.is_string();
}

Json resolve(const Condition& condition, const Json& operand, const ValueCheck::Lookup& lookup) {
  if (!is_reference(condition, operand)) return operand;
  const std::string name = operand.get<std::string>();
  try {
    return lookup(name);
  } catch (const CommandError& error) {
    if (error.cause != Cause::invalid) throw;
    if (json_or_text(name).is_number()) throw invalid_request("\"{}\" is text here: remove the quotes", name);
    throw invalid_request(
        "\"{0}\" is no `as` name or value path; to compare with the text, write \"is\": \"{0}\" ({1})", name,
        error.what());
  }
}

// The order of an object's keys is no part of its value.
bool same(const Json& a, const Json& b) {
  if (!a.is_structured() || a.type() != b.type() || a.size() != b.size()) return a == b;
  std::size_t index = 0;
  for (const auto& item : a.items()) {
    if (a.is_object() && !b.contains(item.key())) return false;
    if (!same(item.value(), a.is_object() ? b[item.key()] : b[index++])) return false;
  }
  return true;
}

bool holds(Kind kind, const Json& actual, const std::vector<Json>& operands) {
  if (kind == Kind::equals || kind == Kind::is) return same(actual, operands[0]);
  if (!actual.is_number() || !operands.front().is_number() || !operands.back().is_number()) return false;
  const double value = actual.get<double>();
  const double first = operands.front().get<double>();
  if (kind == Kind::between) return value >= first && value <= operands.back().get<double>();
  return kind == Kind::greater_than ? value > first : value < first;
}

std::string describe(const Condition& condition, const std::vector<Json>& resolved) {
  constexpr std::array<const char*, 5> phrases{"between ", "greater than ", "less than ", "", ""};
  Names operands;
  for (std::size_t i = 0; i < resolved.size(); ++i) {
    const Json& written = condition.operands[i];
    operands.push_back(to_text(resolved[i]) +
                       (is_reference(condition, written) ? fmt::format(" ({})", display(written)) : ""));
  }
  return phrases.at(static_cast<std::size_t>(condition.kind)) + join(operands, " and ");
}

}  // namespace

Range read_bounds(const Node& node) {
  if (!node.json().is_array() || node.json().size() != 2) {
    node.error("expected two numbers, as in [1, 5]");
    return {0, 0};
  }
  const std::vector<Node> items = node.items();
  const Range bounds{items[0].number(), items[1].number()};
  if (items[0].json().is_number() && items[1].json().is_number() && bounds.min > bounds.max) {
    node.error("the lower bound comes first");
  }
  return bounds;
}

ValueCheck ValueCheck::read(const Node& subject, const Node& check, Fields& fields) {
  ValueCheck result{subject.text(), {}};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (const auto node = fields.find(keys.at(i))) {
      result.conditions.push_back(read_condition(static_cast<Kind>(i), *node));
    }
  }
  if (result.conditions.empty() && !fields.has_unknown()) {
    check.error("there is no condition: add between, greater_than, less_than, equals or is");
  }
  return result;
}

Names ValueCheck::names() const {
  Names result{subject};
  for (const Condition& condition : conditions) {
    for (const Json& operand : condition.operands) {
      if (is_reference(condition, operand)) result.push_back(operand.get<std::string>());
    }
  }
  return result;
}

std::optional<Mismatch> ValueCheck::judge(const Lookup& lookup) const {
  const Json actual = lookup(subject);
  Names unmet;
  for (const Condition& condition : conditions) {
    std::vector<Json> resolved;
    resolved.reserve(condition.operands.size());
    for (const Json& operand : condition.operands) resolved.push_back(resolve(condition, operand, lookup));
    if (!holds(condition.kind, actual, resolved)) unmet.push_back(describe(condition, resolved));
  }
  if (unmet.empty()) return std::nullopt;
  return Mismatch{"value " + subject, join(unmet, " and "), actual};
}

}  // namespace modproof
