#pragma once

#include <optional>
#include <string>

#include "runner/plan/plan.hpp"

namespace modproof {

// What the game and this machine can do for a test's steps and checks. Each function throws Unavailable.
class Abilities {
 public:
  Abilities(const Pack& pack, const std::optional<Installation>& game, const PlanOptions& options);

  // Those of its environment, its steps and its checks.
  void require_needs(const Test& test, bool graphics);
  // A built-in step or check.
  void require_ability(const std::string& what) const;
  // For what cannot be done to a game that the player has started.
  void require_own_start(const std::string& what) const;

 private:
  void require_rows(const std::string& what, const Names& rows) const;
  void require_value(const std::string& user, const std::string& path, const Needs& needs) const;
  void require_event(const std::string& event) const;

  const Pack& pack_;
  const std::optional<Installation>& game_;
  Bindings bindings_;
  bool headed_;
  bool is_attached_;
  std::optional<std::string> lack_of_graphics_;  // once it is known; empty for none
};

}  // namespace modproof
