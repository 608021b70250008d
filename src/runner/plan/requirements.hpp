#pragma once

#include <map>
#include <memory>
#include <string>

#include "runner/plan/abilities.hpp"
#include "runner/plan/functions.hpp"
#include "runner/plan/plan.hpp"

namespace modproof {

// Works out what a test needs, and whether this machine has it, before any game starts.
class Requirements {
 public:
  Requirements(Workspace& workspace, const Variant& variant, const PlanOptions& options, Names& notes);

  // Fills in the test's start and what stands in its way. Tests that can share a start get the same spec.
  void examine(PlannedTest& planned);

  // What the test begins on. Throws as the next two do.
  void describe_start(const Suite& suite, const Test& test, StartSpec& spec);
  // Gives the spec these addons, all that they require, and the game that they run on. Throws Unavailable, or Error
  // if nothing of one would reach the game.
  void bring_addons(const Names& ids, StartSpec& spec);

  // Throws Unavailable if it is not there, and Error if it is damaged.
  std::shared_ptr<const Fixture> open_fixture(const std::string& name, const fs::path& beside);

 private:
  // With the changes that the variant asks for.
  std::vector<const Addon*> resolve(Names ids, const std::string& base) const;
  void require_content(const Addon& addon);
  void require_loader(const Addon& addon) const;
  void require_base(const StartSpec& spec);
  void require_fixtures_addons(const StartSpec& spec);
  // Its functions, and the restarts that change its addons or settings.
  void follow_breaks(PlannedTest& planned, StartSpec& first);
  void change_variant(const Json& change, const Suite& suite, Names& ids, StartSpec& spec);

  Workspace& workspace_;
  const Variant& variant_;
  const std::optional<Installation>& game_;
  bool headed_;
  bool is_attached_;

  Names& notes_;
  std::map<const Addon*, std::string> examined_;  // each with why it cannot be tested
  std::optional<Names> bases_;                    // that are installed
  Abilities abilities_;
  FunctionFinder functions_;
  std::map<fs::path, std::pair<std::shared_ptr<const Fixture>, Names>> fixtures_;  // each with its damage
  std::map<std::string, std::shared_ptr<const StartSpec>> specs_;
};

}  // namespace modproof
