#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "runner/addon/test_functions.hpp"
#include "runner/plan/plan.hpp"

namespace modproof {

// Works out what a test needs, and whether this machine has it, before any game starts.
class Requirements {
 public:
  Requirements(Workspace& workspace, const std::optional<Installation>& game, const PlanOptions& options,
               Names& notes);

  // Fills in the test's start and what stands in its way. Tests that can share a start get the same spec.
  void examine(PlannedTest& planned);

  // Gives the spec these addons, all that they require, and the game that they run on. Throws Unavailable, or Error
  // if nothing of one would reach the game.
  void bring_addons(const Names& ids, StartSpec& spec);

  // Throws Unavailable if it is not there, and Error if it is damaged.
  std::shared_ptr<const Fixture> open_fixture(const std::string& name, const fs::path& beside);

 private:
  void require_content(const Addon& addon);
  void require_fixtures_addons(const StartSpec& spec);
  void require_rows(const Test& test, bool graphics);
  void require_value(const std::string& verb, const std::string& path) const;
  void require_for_checks(const std::vector<Check>& checks) const;
  void require_for_step(const Step& step) const;
  void require(const std::string& what, const Names& rows) const;
  // A built-in step or check.
  void require_ability(const std::string& what) const;
  void require_event(const std::string& event) const;
  bool function_uses_graphics(const std::string& name, const std::vector<const Addon*>& addons);

  Workspace& workspace_;
  const std::optional<Installation>& game_;
  Bindings bindings_;
  bool headed_;
  bool is_attached_;
  std::set<std::string> stored_;  // the `as` names of the test in hand
  Names& notes_;
  std::map<const Addon*, std::string> examined_;  // each with why it cannot be tested
  std::optional<Names> missing_libraries_;
  std::map<const Addon*, std::vector<TestFunction>> test_functions_;
  std::map<fs::path, std::pair<std::shared_ptr<const Fixture>, Names>> fixtures_;  // each with its damage
  std::map<std::string, std::shared_ptr<const StartSpec>> specs_;
};

}  // namespace modproof
