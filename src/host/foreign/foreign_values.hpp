#pragma once

#include <map>
#include <variant>

#include "host/foreign/foreign_link.hpp"
#include "protocol/value_path.hpp"

namespace modproof::host {

// global.<name> and <object>[n].<variable>, as another's host serves them.
class ForeignValues {
 public:
  explicit ForeignValues(ForeignLink& link) : link_(link) {}

  // Takes a frame or more, and never throws: what goes wrong is for `fetched` to throw.
  Task<> fetch(ValuePath path);
  Json fetched(const ValuePath& path) const;

  // Answers the value read back.
  Task<Json> write(ValuePath path, Json value);

 private:
  Task<Json> read(ValuePath path);

  ForeignLink& link_;
  std::map<std::string, std::variant<Json, CommandError>> latest_;
};

}  // namespace modproof::host
