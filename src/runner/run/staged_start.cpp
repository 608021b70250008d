#include "runner/run/staged_start.hpp"

#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "runner/run/hosted_start.hpp"
#include "runner/run/polled_start.hpp"

namespace modproof {

std::unique_ptr<StagedStart> StagedStart::make(const GameSetup& setup, const StartOrder& order) {
  if (setup.pack.has_our_host()) return std::make_unique<HostedStart>(setup, order);
  return std::make_unique<PolledStart>(setup, order);
}

void StagedStart::get_ready() {
  const os::Confinement& held = stage_.tree().confinement();
  facts.guards = {
      {"saves", stage_.setup().pack.saves.are_with_steam ? "left to Steam" : stage_.sandbox().guard_of_saves()},
      {"fence", held.fence},
      {"network", held.network}};
  try {
    bring_up();
    ready_offset_ = stage_.log().size();
    if (order_.isolation == Isolation::snapshot) {
      // Putting the saves back between two tests would remove what a sync client has brought.
      const auto obstacle = stage_.sandbox().in_place().has_moved_files()
                                ? "the test's files have taken the place of yours"
                                : prepare_copies();
      facts.lacks_copies = obstacle.has_value();
      if (obstacle)
        facts.notes.push_back(fmt::format("no snapshots for {}, as {}: each test gets a fresh start",
                                          order_.spec.environment.label(), *obstacle));
    }
    watch_files();
    if (const std::string& note = stage_.setup().pack.launch.graphics_note; order_.spec.graphics && !note.empty())
      facts.notes.push_back(note);
    std::ranges::move(stage_.missing_guards(), std::back_inserter(facts.notes));
  } catch (const std::runtime_error& error) {
    throw describe_failure(error);
  }
}

StartFailed StagedStart::describe_failure(const std::runtime_error& error) {
  const std::optional<os::Exit> exit = stage_.tree().wait_for_exit(0);
  TestResult told{.reason = shortened(os::describe(error), longest_reason)};
  Crash details = stage_.crash_details(exit, stage_.own_lines());
  if (!exit && !hung_at_.empty()) details.stack = hung_at_;
  told.log_tail = details.log_tail;
  if (exit || !details.stack.empty()) told.crash = std::move(details);
  // They often say what a crash does not.
  for (const Complaint& complaint : stage_.setup().pack.log.sort(stage_.log(), stage_.own_lines()).complaints) {
    if (complaint.is_fault) told.reason += "\nthe game logged a fault: " + complaint.line;
  }
  told.put_in(stage_.sandbox().aliases());
  StartFailed failure(told.reason);
  failure.crash = told.crash;
  failure.log_tail = told.log_tail;
  failure.is_refused = dynamic_cast<const Refused*>(&error) != nullptr;
  return failure;
}

void StagedStart::start_again(const StartSpec* change, std::int64_t clock_ns) {
  was_restarted_ = true;
  stage_.start_again(change, clock_ns);
  try {
    bring_up();
  } catch (const NotReady& error) {
    const StartFailed failure = describe_failure(error);
    throw GameLost(fmt::format("after the restart, {}", failure.what()),
                   failure.crash.value_or(Crash{"", {}, failure.log_tail}));
  }
}

void StagedStart::watch_files() {
  const Sandbox& sandbox = stage_.sandbox();
  const fs::path store = sandbox.root() / "ready";
  if (has_copies()) {
    files_.emplace(sandbox.game_places(), store, &sandbox.copies());
  } else {
    files_.emplace(std::vector{sandbox.saves(), sandbox.storage()}, store, nullptr, sandbox.delivered());
  }
  saves_.emplace(sandbox, stage_.setup().pack, order_.spec.fixture.get());
}

std::string StagedStart::from_report(const fs::path& path) const {
  return path.lexically_relative(stage_.output().parent_path().parent_path()).generic_string();
}

bool StagedStart::settle_replay(TestResult& replay) {
  for (const auto& frame : replay.gathered.frames) os::Territory(stage_.output()).discard(frame.second);
  for (std::size_t i = 0; replay.trace && i < replay.trace->film.size(); ++i)
    replay.trace->film[i].file = from_report(replay.trace->film[i].file);
  replay.put_in(stage_.sandbox().aliases());
  return !was_restarted_ && has_copies() && files_->restore(files_->changes());
}

bool StagedStart::settle(const PlannedTest& planned, TestResult& result, bool is_unspoilt) {
  // A line that was never written would pass for one that never came.
  os::require_room(stage_.output());
  os::require_room(stage_.sandbox().root());
  for (auto& [name, file] : result.gathered.frames) file = from_report(file);
  result.put_in(stage_.sandbox().aliases());

  const Installation& game = stage_.setup().game;
  const bool is_shared = order_.isolation == Isolation::shared;
  const FolderState::Changes changes = files_->changes();
  const KeptSaves kept{stage_.output() / "saves" / std::to_string(planned.order + 1),
                       result.suite,
                       result.id,
                       planned.order,
                       result.env,
                       game.program.string(),
                       game.bindings.version(),
                       stage_.spec().addon_versions(),
                       result.status == Status::pass};
  if (saves_->keep(kept, *files_, changes, is_shared)) {
    result.saves = from_report(kept.folder);
    if (const auto note = saves_->note()) facts.notes.push_back(*note);
  }
  if (was_restarted_) return false;
  if (has_copies()) return files_->restore(changes);
  if (is_shared) files_->accept(changes);
  return is_shared && is_unspoilt;
}

}  // namespace modproof
