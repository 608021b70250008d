#pragma once

#include <optional>
#include <string>

#include "pack/pack.hpp"

namespace modproof {

// Where a test starts. Two ways to write the same place give the same `settings`.
struct Environment {
  const EnvironmentKind* kind = nullptr;
  Json settings;  // `kind`, then the keys in the pack's order, with defaults filled in

  // `overrides` take the place of the object's own keys of the same name.
  static std::optional<Environment> read(const Node& node, const Pack& pack,
                                         const std::vector<std::pair<std::string, Node>>& overrides = {});

  // Checks the keys of one that tests may still add to.
  static void check_partial(const Node& node, const Pack& pack);

  std::string label() const;

  // The name of the fixture that it starts from; empty for none.
  std::string fixture() const;

  // "refused: ..." if it has a key that the game has no meaning for.
  std::optional<std::string> refusal() const;

  Names needs(const Pack& pack) const;
  bool needs_graphics() const;
  bool wants_pad() const;
  // Its width and height; zeros if that is left to the game.
  std::pair<int, int> window() const;
};

}  // namespace modproof
