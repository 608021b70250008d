#pragma once

#include "runner/plan/plan.hpp"

namespace modproof {

// What the scripts of one addon declared when they last ran, for as long as nothing that they can see has changed.
class ListCache {
 public:
  ListCache(const Workspace& workspace, const Variant& variant, const StartSpec& spec,
            const std::vector<Script*>& scripts);

  // True if it has all of them, which are then listed.
  bool fill_in() const;
  // A run is not worth failing if that cannot be written.
  void keep() const noexcept;

 private:
  const std::vector<Script*>& scripts_;
  fs::path file_;
  std::string key_;
};

}  // namespace modproof
