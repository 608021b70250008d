// Rows bind a pack to one program. They are checked against its file, so the runner knows before a start
// what the host will find.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "protocol/document.hpp"

namespace modproof {

struct Row {
  enum class Kind : std::uint8_t { symbol, bytes, offset, group, absent };

  std::string name;
  Kind kind = Kind::symbol;
  std::string text;         // the symbol, the byte signature, or why it is absent
  std::int64_t offset = 0;  // the offset itself, or one from the match of a byte signature
  std::string from;         // the row of the pointer that the offset is added to
  std::string used_by;      // a function whose code must contain the offset
  Names builds;             // the versions that it holds for; none for any
  Names members;
  bool follows = false;  // the bytes hold a displacement at that offset, and the row is where it leads

  std::string library;  // below the program's folder; empty for the program itself
  Names other_symbols;  // which stand in for that one, in this order

  // A row may use only those before it. `changes` are rows, by name, in the place of the file's or after them.
  static std::vector<Row> read_all(const fs::path& file, const Json& changes);
};

class Bindings {
 public:
  struct Binding {
    std::uintptr_t value = 0;  // relative to the program's base, or an offset
    std::size_t size = 0;      // of a symbol
    bool is_address = false;
    std::string from;
    std::string problem;  // empty if the row holds
    std::string library;  // the name of the one that `value` is relative to, if not the program
    std::string cause;    // the row at the root of the problem
  };

  // Where a program's file does not tell all.
  struct Sources {
    using Symbol = std::pair<std::uintptr_t, std::size_t>;  // its address and size
    std::function<std::map<std::string, Symbol>(const std::set<std::string>&)> unexported;
    std::function<std::string()> version;
  };

  // `version_row` is the row of the text that names the build. Without a program, only rows that the pack
  // declares absent are lost.
  Bindings(const std::vector<Row>& rows, const std::optional<fs::path>& program, const std::string& version_row,
           const Sources& sources = {});
  explicit Bindings(const Json& written);
  Json to_json() const;

  const std::string& version() const { return version_; }

  // Null if the pack has no such row.
  const Binding* find(const std::string& row) const;

  // "unavailable: <what>: needs <row> (<why>)" for the first of `needs` that is lost.
  std::optional<std::string> unavailable(std::string_view what, const Names& needs) const;

 private:
  std::map<std::string, Binding, std::less<>> bindings_;
  std::string version_;
};

}  // namespace modproof
