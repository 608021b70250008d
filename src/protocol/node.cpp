#include <algorithm>
#include <cmath>

#include "protocol/document.hpp"

namespace modproof {
namespace {

std::string describe(const Json& value) {
  if (value.is_object()) return "an object";
  if (value.is_array()) return "a list";
  const std::string text = to_text(value);
  return text.size() > 60 ? "a long text" : text;
}

std::string describe(Range range) {
  if (std::isinf(range.max)) return fmt::format("at least {}", range.min);
  if (std::isinf(range.min)) return fmt::format("at most {}", range.max);
  return fmt::format("from {} to {}", range.min, range.max);
}

}  // namespace

Node Node::child(const Json& value, std::size_t index, std::string path) const {
  return {value, place_ != nullptr ? &place_->children[index] : nullptr, std::move(path), *problems_};
}

Node Node::labelled(std::string_view label) const {
  Node result = *this;
  result.path_ += fmt::format(" ({})", label.substr(0, 100));
  return result;
}

void Node::error(const std::string& message) const {
  problems_->push_back({place_ != nullptr ? place_->value : 0, path_, message});
}

void Node::key_error(const std::string& message) const {
  problems_->push_back({place_ != nullptr ? place_->key : 0, path_, message});
}

void Node::expected(std::string_view what) const {
  const bool needlessly_quoted = value_->is_string() && value_->get_ref<const std::string&>().size() < 60 &&
                                 (what.ends_with("number") || what == "true or false") &&
                                 !json_or_text(value_->get<std::string>()).is_string();
  error(fmt::format("expected {}, got {}{}", what, describe(*value_),
                    needlessly_quoted ? ": remove the quotes" : ""));
}

std::string Node::text() const {
  if (value_->is_string() && !value_->get_ref<const std::string&>().empty()) return value_->get<std::string>();
  expected(value_->is_string() ? "some text" : "text in quotes");
  return {};
}

std::string Node::one_of(const Names& allowed) const {
  std::string value = text();
  if (value.empty() || std::ranges::find(allowed, value) != allowed.end()) return value;
  error(unknown_name(key_.empty() ? "value" : key_, value, allowed));
  return {};
}

bool Node::boolean() const {
  if (value_->is_boolean()) return value_->get<bool>();
  expected("true or false");
  return false;
}

double Node::number(Range range) const {
  const double value = value_->is_number() ? value_->get<double>() : 0;
  if (!value_->is_number()) {
    expected("a number");
  } else if (value < range.min || value > range.max) {
    error(fmt::format("must be {}, got {}", describe(range), value));
  }
  return std::clamp(value, range.min, range.max);
}

std::int64_t Node::integer(Range range) const {
  const double value = number({std::max(range.min, -0x1p53), std::min(range.max, 0x1p53)});
  if (value != std::trunc(value)) expected("a whole number");
  return static_cast<std::int64_t>(value);
}

std::vector<Node> Node::items() const {
  std::vector<Node> nodes;
  if (!value_->is_array()) {
    expected("a list in [ ]");
    return nodes;
  }
  nodes.reserve(value_->size());
  for (const Json& item : *value_) {
    nodes.push_back(child(item, nodes.size(), fmt::format("{}[{}]", path_, nodes.size())));
  }
  return nodes;
}

std::vector<Node> Node::members() const {
  std::vector<Node> nodes;
  if (!value_->is_object()) {
    expected("an object in { }");
    return nodes;
  }
  nodes.reserve(value_->size());
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
    nodes.push_back(child(value, nodes.size(), path_.empty() ? key : fmt::format("{}.{}", path_, key)));
    nodes.back().key_ = key;
  }
  return nodes;
}

Names Node::texts() const {
  Names values;
  for (const Node& item : items()) values.push_back(item.text());
  return values;
}

Names Node::text_or_texts() const { return value_->is_array() ? texts() : Names{text()}; }

Fields::Fields(const Node& object) : object_(object), members_(object.members()) {}

Fields::~Fields() {
  if (!object_.json().is_object()) return;
  for (const Node& member : members_) {
    if (ignore_unknown_ || is_asked(member.key())) continue;
    member.key_error(unknown_name("key", member.key(), asked_));
    // A misspelt key is one mistake, not also a missing key.
    if (const auto meant = near_miss(member.key(), asked_)) std::erase(missing_, *meant);
  }
  for (const std::string& key : missing_) object_.error(fmt::format("the key \"{}\" is missing", key));
}

bool Fields::is_asked(const std::string& key) const { return std::ranges::find(asked_, key) != asked_.end(); }

void Fields::replace(const std::string& key, const Node& value) {
  std::erase_if(members_, [&](const Node& member) { return member.key() == key; });
  members_.emplace_back(value).key_ = key;
}

bool Fields::has_unknown() const {
  return std::ranges::any_of(members_, [&](const Node& member) { return !is_asked(member.key()); });
}

std::optional<Node> Fields::find(const std::string& key) {
  if (!is_asked(key)) asked_.push_back(key);
  const auto found = std::ranges::find(members_, key, &Node::key);
  return found == members_.end() ? std::nullopt : std::optional(*found);
}

std::optional<Node> Fields::require(const std::string& key) {
  std::optional<Node> node = find(key);
  if (!node) missing_.push_back(key);
  return node;
}

std::string Fields::required_text(const std::string& key) {
  const auto node = require(key);
  return node ? node->text() : "";
}

std::string Fields::text(const std::string& key, const std::string& fallback) {
  const auto node = find(key);
  return node ? node->text() : fallback;
}

Names Fields::texts(const std::string& key) {
  const auto node = find(key);
  return node ? node->texts() : Names();
}

bool Fields::boolean(const std::string& key, bool fallback) {
  const auto node = find(key);
  return node ? node->boolean() : fallback;
}

std::optional<double> Fields::number(const std::string& key, Range range) {
  const auto node = find(key);
  return node ? std::optional(node->number(range)) : std::nullopt;
}

std::optional<std::int64_t> Fields::integer(const std::string& key, Range range) {
  const auto node = find(key);
  return node ? std::optional(node->integer(range)) : std::nullopt;
}

std::vector<Node> Fields::items(const std::string& key) {
  const auto node = find(key);
  return node ? node->items() : std::vector<Node>();
}

std::vector<Node> Fields::members(const std::string& key) {
  const auto node = find(key);
  return node ? node->members() : std::vector<Node>();
}

void Fields::require_schema() {
  find("$schema");
  const auto schema = require("schema");
  if (schema && schema->integer({.min = 1}) > 1)
    schema->error("this release of modproof reads schema 1: update it");
}

std::optional<Node> choose_key(const Node& object, std::string_view what, const Names& kinds) {
  const std::vector<Node> members = object.members();
  std::optional<Node> chosen;
  for (const Node& member : members) {
    if (std::ranges::find(kinds, member.key()) == kinds.end()) continue;
    if (chosen && chosen->key() != member.key()) {
      member.key_error(fmt::format(R"(one {} has one kind: "{}" needs its own, apart from "{}")", what,
                                   member.key(), chosen->key()));
      return std::nullopt;
    }
    chosen = member;
  }
  if (chosen || !object.json().is_object()) return chosen;
  if (members.empty()) {
    object.error(fmt::format("this {} is empty: give it one of {}", what, join(kinds)));
    return std::nullopt;
  }
  const auto slip =
      std::ranges::find_if(members, [&](const Node& member) { return near_miss(member.key(), kinds).has_value(); });
  const Node& culprit = slip == members.end() ? members.front() : *slip;
  culprit.key_error(unknown_name(what, culprit.key(), kinds));
  return std::nullopt;
}

}  // namespace modproof
