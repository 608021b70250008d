#pragma once

#include <list>

#include "os/files/private_folder.hpp"
#include "runner/plan/requirements.hpp"
#include "runner/run/covered_files.hpp"
#include "runner/run/execute.hpp"
#include "runner/run/ready_game.hpp"

namespace modproof {

// Carries out tests that are made up along the way, one at a time, in games that it keeps ready.
class Lab {
 public:
  struct Outcome {
    TestResult result;
    std::string place;  // by which its fault is told from others; empty if it has none
    bool has_hung = false;
    bool has_new_lines = false;
  };

  // With `counts_lines`, it notes which lines of the addons run, where the game can tell.
  Lab(Workspace& workspace, const Variant& variant, const RunOptions& options, RunObserver& observer,
      bool counts_lines);

  // `test` is as a suite has it, and names its addons. Nothing of it is kept.
  Outcome try_out(const Json& test);
  // Runs the last test of that file in a start of its own, which goes into the report.
  Outcome confirm(const fs::path& file, Report& report);
  // What the adapter answers in that test's game; null if it has no such command. Throws if the game does not get
  // there.
  Json ask(Json test, const std::string& command, const Json& arguments);
  // Ends its games, and puts the player's files back.
  void close();

  const Plan& plan() const { return plan_; }
  const std::string& build() const { return scratch_report_.game_build; }
  const std::optional<Coverage>& coverage() const { return coverage_; }

 private:
  Suite read(const std::string& text);
  ReadyGame& game_for(const PlannedTest& planned);
  static std::string place_of(const PlannedTest& planned, const Outcome& outcome);
  bool take_new_lines(const TestResult& result);

  Workspace& workspace_;
  const RunOptions& options_;
  RunObserver& observer_;
  Plan plan_;
  Requirements requirements_;
  std::unique_ptr<GameLock> lock_;
  GameSetup setup_;
  std::optional<CoveredFiles> covered_;
  std::optional<Coverage> coverage_;
  bool has_started_ = false;
  os::PrivateFolder scratch_;
  Report scratch_report_{.folder = scratch_.path()};
  RunObserver unheard_;
  StartMaker make_start_;
  RunContext context_;
  std::list<std::pair<const StartSpec*, std::unique_ptr<ReadyGame>>> games_;  // the latest first
};

}  // namespace modproof
