#pragma once

#include <functional>
#include <map>
#include <string>

#include "protocol/failure.hpp"
#include "protocol/value_path.hpp"

namespace modproof::host {

// The live values of the game and its mods, by path.
class Values {
 public:
  // Both get the path's indices, numbers as numbers; `set` gets the new value after them.
  using Access = std::function<Json(const std::vector<Json>& arguments)>;

  struct Source {
    ValuePath pattern;
    std::string help;
    std::string owner;
    Access get;
    Access set;  // empty if it is read-only
  };

  // For the paths that no source has. Each answers whether the path is one of its own.
  struct Fallback {
    std::function<std::optional<Json>(const ValuePath& path)> get;
    std::function<bool(const ValuePath& path, const Json& value)> set;
  };

  void fall_back_on(Fallback fallback) { fallback_ = std::move(fallback); }

  // Throws if the pattern is malformed, or another owner has it.
  void add(const std::string& pattern, const std::string& help, const std::string& owner, Access get, Access set);
  void remove_owned_by(const std::string& owner);

  bool declares(const ValuePath& path) const { return sources_.contains(path.shape); }
  Json read(const ValuePath& path) const;
  Json read(const std::string& path) const { return read(parse(path)); }

  // Returns the value read back.
  Json write(const ValuePath& path, const Json& value) const;

  // The values whose shape starts with `prefix`, named without it. An index is given as the first that it takes.
  Json describe(const std::string& prefix, bool globals_only) const;

  static ValuePath parse(const std::string& path);

 private:
  const Source& source_of(const ValuePath& path) const;

  std::map<std::string, Source> sources_;
  Fallback fallback_;
};

}  // namespace modproof::host
