#include "steps/form.hpp"

#include <cmath>

namespace modproof {
namespace {

Json ranged(const char* type, Range range) {
  Json schema{{"type", type}};
  if (std::isfinite(range.min)) schema["minimum"] = json_number(range.min);
  if (std::isfinite(range.max)) schema["maximum"] = json_number(range.max);
  return schema;
}

Json some_text() { return {{"type", "string"}, {"minLength", 1}}; }

}  // namespace

std::optional<Node> Form::key(const char* name, const std::string& help, Json schema, Need need) {
  if (fields_) return need == Need::required ? fields_->require(name) : fields_->find(name);
  schema["description"] = help;
  properties_[name] = std::move(schema);
  if (need == Need::required) required_.emplace_back(name);
  return std::nullopt;
}

std::string Form::text(const char* name, const char* help, Need need) {
  const auto node = key(name, help, some_text(), need);
  return node ? node->text() : "";
}

std::string Form::name_of(const char* kind, const char* name, const char* help) {
  const auto node = key(name, help, reference(kind), Need::required);
  return node ? node->text() : "";
}

ValuePath Form::path(const char* name, const char* help) {
  const auto node = key(name, help, reference("path"), Need::required);
  return node ? ValuePath::read(*node, node->text()) : ValuePath();
}

Pattern Form::pattern(const char* name, const char* help) {
  const auto node = key(name, help, some_text(), Need::required);
  return node ? Pattern::read(*node) : Pattern();
}

Names Form::text_or_texts(const char* name, const char* help) {
  const auto node = key(name, help, reference("text_or_texts"));
  return node ? node->text_or_texts() : Names();
}

std::string Form::choice(const char* name, const char* help, const Names& allowed) {
  const auto node = key(name, help, {{"enum", allowed}});
  return node ? node->one_of(allowed) : "";
}

std::optional<double> Form::number(const char* name, const char* help, Range range, Need need) {
  const auto node = key(name, help, ranged("number", range), need);
  return node ? std::optional(node->number(range)) : std::nullopt;
}

std::optional<std::int64_t> Form::integer(const char* name, const char* help, Range range, Need need) {
  const auto node = key(name, help, ranged("integer", range), need);
  return node ? std::optional(node->integer(range)) : std::nullopt;
}

void Form::object(const char* name, const std::string& help, const Keys& keys, Need need) {
  if (const auto node = key(name, help, fields_ ? Json() : schema_of(keys), need)) {
    Form inner(*node);
    keys(inner);
  }
}

void Form::refuse_if(bool is_wrong, const std::string& message) const {
  if (is_wrong && object_ && fields_ && object_->json().is_object() && !fields_->has_unknown())
    object_->error(message);
}

Json Form::schema() const {
  return {
      {"type", "object"}, {"properties", properties_}, {"required", required_}, {"additionalProperties", false}};
}

Json Form::schema_of(const Keys& keys) {
  Form blank;
  keys(blank);
  return blank.schema();
}

}  // namespace modproof
