#pragma once

#include <functional>

#include "pack/pack.hpp"
#include "protocol/value_path.hpp"

namespace modproof {

constexpr Range duration_range{0, 1e10};
constexpr Range timeout_range{0.001, 1e7};

// The keys of one object in a test file. A step or check names each of its keys to a form, once. That reads the key
// and notes what is wrong with it; or, in a blank form, adds it to a schema and answers with something harmless.
class Form {
 public:
  enum class Need : bool { optional, required };
  using Keys = std::function<void(Form&)>;

  Form() = default;
  explicit Form(const Node& object) : object_(object), fields_(std::in_place, object) {}

  // For a value of any shape. Nothing if it is absent, or the form is blank.
  std::optional<Node> key(const char* name, const std::string& help, Json schema, Need need = Need::optional);
  std::string text(const char* name, const char* help, Need need = Need::required);
  // A name that the game's pack gives examples of: `kind` is "path", "event" or "screen".
  std::string name_of(const char* kind, const char* name, const char* help);
  ValuePath path(const char* name, const char* help);
  Pattern pattern(const char* name, const char* help);
  Names text_or_texts(const char* name, const char* help);
  std::string choice(const char* name, const char* help, const Names& allowed);
  std::optional<double> number(const char* name, const char* help, Range range, Need need = Need::optional);
  std::optional<std::int64_t> integer(const char* name, const char* help, Range range, Need need = Need::optional);
  void object(const char* name, const std::string& help, const Keys& keys, Need need = Need::optional);

  // For what is wrong with the keys together. A misspelt key is the better explanation, so call it last.
  void refuse_if(bool is_wrong, const std::string& message) const;

  // What a blank form has been told.
  Json schema() const;
  static Json schema_of(const Keys& keys);
  // Of the suite's schema: "texts", "check", ...
  static Json reference(const std::string& definition) { return {{"$ref", "#/definitions/" + definition}}; }

 private:
  std::optional<Node> object_;
  std::optional<Fields> fields_;
  Json properties_ = Json::object();
  Names required_;
};

}  // namespace modproof
