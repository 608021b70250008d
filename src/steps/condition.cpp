#include "steps/condition.hpp"

#include <array>

#include "protocol/marked_text.hpp"

namespace modproof {
namespace {

using Kind = Condition::Kind;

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
    read_bounds(node);
    const bool is_pair = node.json().is_array() && node.json().size() == 2;
    condition.operands = is_pair ? node.json().get<std::vector<Json>>() : std::vector<Json>(2);
  }
  return condition;
}

bool is_reference(const Condition& condition, const Json& operand) {
  return condition.kind != Kind::is && operand.is_string();
}

Json resolve(const Condition& condition, const Json& operand, Evidence& evidence) {
  if (!is_reference(condition, operand)) return operand;
  const std::string name = operand.get<std::string>();
  try {
    return evidence.lookup(name);
  } catch (const CommandError& error) {
    if (error.cause != Cause::invalid) throw;
    if (json_or_text(name).is_number()) throw invalid_request("\"{}\" is text here: remove the quotes", name);
    throw invalid_request(
        "\"{0}\" is no `as` name or value path; to compare with the text, write \"is\": \"{0}\" ({1})", name,
        error.what());
  }
}

[[noreturn]] void refuse_comparison(const Json& value) {
  const Mark mark = mark_of_value(value);
  throw invalid_request(
      "{} cannot be compared: {}", display(value),
      mark == Mark::number ? "it equals nothing, so ask the game whether the value differs from itself"
      : mark == Mark::cut  ? "compare a part of the value that lies deeper"
                           : "compare the plain values beside it, or ask the game in a test function");
}

// Finds a difference wherever there is one for certain, and else notes a value that cannot be compared.
struct Comparison {
  bool is_to_literal;  // which has only JSON's ways to write a key or an infinity
  const Json* unknown = nullptr;
  Json unknown_key;

  bool may_be_same(const Json& a, const Json& b) {
    for (const auto& [one, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
      const Mark mark = mark_of_value(*one);
      const bool is_alike = other->is_string() && display(*one) == display(*other) &&
                            (is_to_literal || mark == mark_of_value(*other));
      const bool is_unknown = mark == Mark::opaque || (mark == Mark::number && display(*one) == "nan");
      if ((is_unknown && is_alike) || (mark == Mark::cut && (other->is_structured() || other->is_string()))) {
        unknown = one;
        return true;
      }
      if (mark == Mark::number && is_alike) return true;
    }
    if (a.is_number() && b.is_number()) return number_in(a) == number_in(b);
    if (!a.is_structured() || a.type() != b.type() || a.size() != b.size()) return a == b;
    if (a.is_object()) return have_same_members(a, b);
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (!may_be_same(a[i], b[i])) return false;
    }
    return true;
  }

  // The order of an object's keys is no part of its value.
  bool have_same_members(const Json& a, const Json& b) {
    const auto name_of = [&](const std::string& key) {
      return is_to_literal && mark_of(key) == Mark::key ? unmarked(key) : key;
    };
    std::map<std::string, const Json*> others;
    for (auto item = b.begin(); item != b.end(); ++item) others[name_of(item.key())] = &*item;
    for (auto item = a.begin(); item != a.end(); ++item) {
      const auto other = others.extract(name_of(item.key()));
      if (mark_of(item.key()) == Mark::opaque) {
        unknown = &(unknown_key = item.key());
      } else if (!other || !may_be_same(*item, *other.mapped())) {
        return false;
      }
    }
    return true;
  }
};

bool holds(const Condition& condition, const Json& actual, const std::vector<Json>& operands) {
  const Kind kind = condition.kind;
  if (kind == Kind::equals || kind == Kind::is) {
    Comparison comparison{!is_reference(condition, condition.operands[0])};
    if (!comparison.may_be_same(actual, operands[0])) return false;
    if (comparison.unknown != nullptr) refuse_comparison(*comparison.unknown);
    return true;
  }
  const auto value = number_in(actual);
  const auto first = number_in(operands.front());
  const auto last = number_in(operands.back());
  if (!value || !first || !last) return false;
  if (kind == Kind::between) return *value >= *first && *value <= *last;
  return kind == Kind::greater_than ? *value > *first : *value < *first;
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

ValueConditions::ValueConditions(Form& form)
    : subject(form.name_of("path", "value", "An `as` name, or else a live value")) {
  const auto read = [&](Kind kind, const char* key, const char* help, const Json& schema) {
    if (const auto node = form.key(key, help, schema)) conditions.push_back(read_condition(kind, *node));
  };
  const Json operand = Form::reference("number_or_name");
  read(Kind::between, "between", "Two bounds, which count as within",
       {{"type", "array"}, {"items", operand}, {"minItems", 2}, {"maxItems", 2}});
  read(Kind::greater_than, "greater_than", "A number, or the name of another value", operand);
  read(Kind::less_than, "less_than", "A number, or the name of another value", operand);
  read(Kind::equals, "equals", "A text names another value; for a literal, use is", Json::object());
  read(Kind::is, "is", "A literal of any type", Json::object());
  form.refuse_if(conditions.empty(), "there is no condition: add between, greater_than, less_than, equals or is");
}

void ValueConditions::tell(Needs& needs) const {
  for (const std::string& name : names()) needs.value("value", name);
}

Names ValueConditions::names() const {
  Names result{subject};
  for (const Condition& condition : conditions) {
    for (const Json& operand : condition.operands) {
      if (is_reference(condition, operand)) result.push_back(operand.get<std::string>());
    }
  }
  return result;
}

std::optional<std::string> ValueConditions::flaw() const {
  const Names all = names();
  if (std::ranges::count(all, subject) == 1) return std::nullopt;
  return fmt::format("{} is compared with itself: read it `as` a name before the change, and compare with that",
                     subject);
}

std::optional<Mismatch> ValueConditions::judge(Evidence& evidence) const {
  if (const auto problem = flaw()) throw CommandError(Cause::invalid, *problem);
  const Json actual = evidence.lookup(subject);
  Names unmet;
  for (const Condition& condition : conditions) {
    std::vector<Json> resolved;
    resolved.reserve(condition.operands.size());
    for (const Json& operand : condition.operands) resolved.push_back(resolve(condition, operand, evidence));
    if (!holds(condition, actual, resolved)) unmet.push_back(describe(condition, resolved));
  }
  if (unmet.empty()) return std::nullopt;
  return Mismatch{"value " + subject, join(unmet, " and "), actual};
}

}  // namespace modproof
