#include "runner/run/batch_run.hpp"

#include "os/files/files.hpp"
#include "os/system.hpp"
#include "runner/fixture/kept_saves.hpp"
#include "runner/run/test_run.hpp"
#include "runner/session/client.hpp"

namespace modproof {

BatchRun::BatchRun(RunContext& context, std::size_t batch_number)
    : context_(context),
      batch_(context.plan.batches[batch_number]),
      isolation_(batch_.isolation),
      planned_index_(batch_number + 1) {}

BatchRun::~BatchRun() { stop_game(); }

void BatchRun::run() {
  for (const std::size_t number : batch_.tests) {
    const PlannedTest& planned = context_.plan.tests[number];
    if (!planned.runs()) continue;
    if (os::interrupted()) throw Interrupted();
    is_at_last_test_ = number == batch_.tests.back();
    run_with_retries(context_.options.retries, context_.report.tests[number],
                     [&](TestResult& result) { attempt(planned, result); });
    const std::lock_guard lock(context_.mutex);
    context_.observer.on_test_done(context_.report.tests[number]);
  }
}

void BatchRun::attempt(const PlannedTest& planned, TestResult& result) {
  bool keeps_start = false;
  try {
    std::unique_ptr<Game> game = ready_game();
    if (!game) {
      // The same start would fail again for each test, and may take long to do so.
      result.batch = start_failure_->batch;
      result.crash = start_failure_->crash;
      result.log_tail = start_failure_->log_tail;
      result.is_refused = start_failure_->is_refused;
      throw Error(start_failure_->reason);
    }
    result.batch = record_->index;
    {
      const std::lock_guard lock(context_.mutex);
      context_.observer.on_test_begun(result);
    }
    const double begun_ms = os::real_ms();
    const LogFile& log = start_->process().log();
    log.write_line(fmt::format("[modproof] test {}/{}", result.suite, result.title()));
    const bool is_unspoilt = run_test(*game, planned, context_.setup.pack, context_.options, result);
    game.reset();
    // A line that was never written would pass for one that never came.
    os::require_room(start_->process().output());
    os::require_room(start_->process().sandbox().root());
    result.ms = os::real_ms() - begun_ms;
    for (auto& [name, file] : result.gathered.frames) file = path_from_report(file);
    result.put_in(start_->process().sandbox().aliases());
    keeps_start = settle_files(planned, result) && (isolation_ == Isolation::snapshot || is_unspoilt);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    result.status = Status::error;
    result.reason = os::describe(error);
  }
  if (!keeps_start) stop_game();
}

void BatchRun::start_game() {
  const StartSpec& spec = *batch_.spec;
  record_ = {.env = spec.environment.label(), .graphics = spec.graphics};
  for (const Addon* addon : spec.addons) record_->addons.push_back(addon->id);
  {
    const std::lock_guard lock(context_.mutex);
    record_->index = planned_index_ ? *std::exchange(planned_index_, std::nullopt) : ++context_.last_index;
    context_.observer.on_start(record_->env);
  }
  started_ms_ = os::real_ms();
  try {
    start_ = std::make_unique<Start>(context_.setup, spec, batch_folder(context_.options.folder, record_->index),
                                     context_.options.hang_timeout_ms);
    const os::Confinement& held = start_->process().tree().confinement();
    const char* saves = start_->process().sandbox().guard_of_saves();
    record_->sandbox = {{"saves", context_.setup.pack.saves.are_with_steam ? "left to Steam" : saves},
                        {"fence", held.fence},
                        {"network", held.network}};
    start_->get_ready();
    if (isolation_ == Isolation::snapshot) prepare_copies();
    record_->ready_ms = os::real_ms() - started_ms_;
    record_->renderer = display(start_->status()["renderer"]);
    watch_files();
    for (const std::string& note : start_->process().missing_guards()) add_note(note);
    const std::lock_guard lock(context_.mutex);
    context_.report.game_build = display(start_->status()["build"]);
  } catch (const std::runtime_error& error) {
    start_failure_ = {.batch = record_->index,
                      .reason = shortened(os::describe(error), longest_reason),
                      .is_refused = dynamic_cast<const Refused*>(&error) != nullptr};
    if (!start_) return;
    const std::optional<os::Exit> exit = start_->process().tree().wait_for_exit(0);
    Crash details = start_->crash_details(exit, {0, start_->process().log().size()});
    start_failure_->log_tail = details.log_tail;
    if (exit || !details.stack.empty()) start_failure_->crash = std::move(details);
    // They often say what a crash does not.
    const LogFile& log = start_->process().log();
    for (const Complaint& complaint : context_.setup.pack.log.sort(log, {0, log.size()}).complaints) {
      if (complaint.is_fault) start_failure_->reason += "\nthe game logged a fault: " + complaint.line;
    }
    start_failure_->put_in(start_->process().sandbox().aliases());
  }
}

void BatchRun::add_note(const std::string& note) {
  const std::lock_guard lock(context_.mutex);
  if (std::ranges::count(context_.report.notes, note) == 0) context_.report.notes.push_back(note);
}

void BatchRun::prepare_copies() {
  // Putting the saves back between two tests would remove what a sync client has brought.
  const std::optional<std::string> obstacle = start_->process().sandbox().in_place().has_moved_files()
                                                  ? "the test's files have taken the place of yours"
                                                  : start_->prepare_copies();
  if (!obstacle) return;
  isolation_ = Isolation::fresh;
  add_note(fmt::format("no snapshots for {}, as {}: each test gets a fresh start", record_->env, *obstacle));
}

bool BatchRun::has_copies() const {
  // The only test of a start has nobody to be kept from.
  return isolation_ == Isolation::snapshot && (batch_.tests.size() > 1 || context_.options.retries > 0);
}

void BatchRun::watch_files() {
  const Sandbox& sandbox = start_->process().sandbox();
  const fs::path store = sandbox.root() / "ready";
  if (has_copies()) {
    files_.emplace(sandbox.game_places(), store, &sandbox.copies());
  } else {
    files_.emplace(std::vector{sandbox.saves(), sandbox.storage()}, store, nullptr, sandbox.delivered());
  }
  saves_.emplace(sandbox, context_.setup.pack, batch_.spec->fixture.get());
}

void BatchRun::stop_game() {
  files_.reset();
  saves_.reset();
  start_.reset();
  if (!record_) return;
  record_->ms = os::real_ms() - started_ms_;
  record_->isolation = isolation_names().at(static_cast<std::size_t>(isolation_));
  const std::lock_guard lock(context_.mutex);
  context_.report.batches.push_back(*std::exchange(record_, std::nullopt));
}

std::unique_ptr<Game> BatchRun::ready_game() {
  if (!start_ && !start_failure_) start_game();
  if (start_failure_) return nullptr;
  if (!has_copies()) return start_->live_game();
  if (std::unique_ptr<Game> copy = start_->copy_of_game(!is_at_last_test_)) return copy;
  stop_game();
  return ready_game();
}

bool BatchRun::settle_files(const PlannedTest& planned, TestResult& result) {
  const FolderState::Changes changes = files_->changes();
  const KeptSaves kept{start_->process().output() / "saves" / std::to_string(planned.order + 1),
                       result.suite,
                       result.id,
                       planned.order,
                       result.env,
                       context_.setup.game.program.string(),
                       context_.setup.game.bindings.version(),
                       batch_.spec->addon_versions(),
                       result.status == Status::pass};
  if (saves_->keep(kept, *files_, changes, isolation_ == Isolation::shared)) {
    result.saves = path_from_report(kept.folder);
    if (const auto note = saves_->note()) add_note(*note);
  }
  if (has_copies()) return files_->restore(changes);
  if (isolation_ == Isolation::shared) files_->accept(changes);
  return isolation_ == Isolation::shared;
}

std::string BatchRun::path_from_report(const fs::path& path) const {
  return (batch_folder("", record_->index) / path.lexically_relative(start_->process().output())).generic_string();
}

}  // namespace modproof
