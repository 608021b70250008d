// JSON that people write: parsed with the place of every key and value, and read with all its errors collected.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "os/error.hpp"
#include "protocol/json.hpp"
#include "protocol/names.hpp"

namespace modproof {

constexpr std::size_t max_document_bytes = std::size_t{16} << 20;
constexpr std::size_t max_nesting = 64;

// Offsets into the source, in a tree of the same shape as the value.
struct Place {
  std::uint32_t key = 0;
  std::uint32_t value = 0;
  std::vector<Place> children;
};

struct Problem {
  std::uint32_t offset;
  std::string path;
  std::string message;
};

struct Range {
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
};

// One value of a document. A getter that finds the wrong thing records an error and returns something harmless,
// so a reader goes on and finds the other errors too.
class Node {
 public:
  Node(const Json& value, const Place* place, std::string path, std::vector<Problem>& problems)
      : value_(&value), place_(place), path_(std::move(path)), problems_(&problems) {}

  const Json& json() const { return *value_; }
  const std::string& key() const { return key_; }
  std::uint32_t offset() const { return place_ != nullptr ? place_->value : 0; }

  // The same node, with a name in its path: `tests[0] (id)`.
  Node labelled(std::string_view label) const;

  void error(const std::string& message) const;
  void key_error(const std::string& message) const;
  void expected(std::string_view what) const;

  std::string text() const;  // never empty
  std::string one_of(const Names& allowed) const;
  bool boolean() const;
  double number(Range range = {}) const;
  std::int64_t integer(Range range = {}) const;

  std::vector<Node> items() const;
  std::vector<Node> members() const;
  Names texts() const;
  Names text_or_texts() const;

 private:
  friend class Fields;

  Node child(const Json& value, std::size_t index, std::string path) const;

  const Json* value_;
  const Place* place_;
  std::string path_;
  std::string key_;
  std::vector<Problem>* problems_;
};

// The keys of an object. When it goes out of scope, it reports the keys that nobody asked for.
class Fields {
 public:
  explicit Fields(const Node& object);
  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;
  ~Fields();

  std::optional<Node> find(const std::string& key);
  std::optional<Node> require(const std::string& key);

  std::string required_text(const std::string& key);
  std::string text(const std::string& key, const std::string& fallback = {});
  Names texts(const std::string& key);
  bool boolean(const std::string& key, bool fallback = false);
  std::optional<double> number(const std::string& key, Range range = {});
  std::optional<std::int64_t> integer(const std::string& key, Range range = {});
  std::vector<Node> items(const std::string& key);
  std::vector<Node> members(const std::string& key);

  // Requires `"schema": 1`, the only version so far, and allows the `$schema` that editors read.
  void require_schema();

  // Reads `value` as if it stood under `key`.
  void replace(const std::string& key, const Node& value);

  // Whether some key has not been asked for yet. The report of it then explains what else seems missing.
  bool has_unknown() const;
  void forgive_missing() { missing_.clear(); }
  void ignore_unknown() { ignore_unknown_ = true; }

 private:
  bool is_asked(const std::string& key) const;

  Node object_;
  std::vector<Node> members_;
  Names asked_;
  Names missing_;
  bool ignore_unknown_ = false;
};

// The one member of `object` whose key is among `kinds`, for objects that a key tells the kind of.
std::optional<Node> choose_key(const Node& object, std::string_view what, const Names& kinds);

// Its message is the errors of one or more documents, each of which names its own file.
class InvalidFiles : public Error {
 public:
  using Error::Error;
};

class Document {
 public:
  // Accepts a BOM and comments. After a syntax error, there is no root.
  Document(std::string name, std::string source);
  explicit Document(const fs::path& file);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  bool has_root() const { return has_root_; }
  Node root() const { return {value_, &place_, "", problems_}; }

  Json take_value() { return std::move(value_); }

  bool has_errors() const;
  const std::vector<Problem>& problems() const { return problems_; }

  // Each with file, line and column, path, message, and the source line with a caret.
  Names errors() const;
  void throw_if_errors() const;

 private:
  std::string name_;
  std::string source_;
  Json value_;
  Place place_;
  bool has_root_ = false;
  mutable std::vector<Problem> problems_;
};

}  // namespace modproof
