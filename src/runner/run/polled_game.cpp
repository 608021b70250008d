#include "runner/run/polled_game.hpp"

#include <thread>

#include "os/files/copies.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"

namespace modproof {
namespace {

constexpr std::chrono::milliseconds polling_interval(5);

}  // namespace

void PolledGame::catch_up() {
  source_->poll();
  for (const auto events = source_->events_so_far(); events_taken_ < events.size(); ++events_taken_)
    record_.events.push_back({events[events_taken_], ""});
}

void PolledGame::report_end(const std::optional<os::Exit>& exit) {
  catch_up();
  const std::string what = stage_->describe_end(exit, "", {record_.lines.used().begun, log_.size()});
  const Crash crash{exit ? exit->signal : "", {}, log_tail()};
  if (!exit || !exit->is_success()) throw GameLost(what, crash);
  throw GameQuit(what, crash, {record_, std::round(now_ms())});
}

template <class Ask>
auto PolledGame::ask_until_heard(const Ask& ask) {
  for (const double asked_ms = os::waking_ms();; pause()) {
    try {
      return ask();
    } catch (const Silence&) {
      const bool may_be_loading = stage_ != nullptr && !source_->was_heard() && os::waking_ms() < step_deadline_ms_;
      if (!has_ended_well() &&
          (may_be_loading || os::waking_ms() - asked_ms < pack_.telemetry.value().silence_s * 1000))
        continue;
      has_worked_ = false;
      throw;
    } catch (const CommandError& error) {
      has_worked_ = has_worked_ && error.cause == Cause::absent;
      throw;
    }
  }
}

void PolledGame::pause() {
  os::heed_interrupt();
  if (has_ended_well() && !awaits_end_) {
    // Its last packets get one more look.
    if (std::exchange(has_seen_end_, true))
      throw CommandError(Cause::failed, "the game had run to its end before this step did");
  } else if (const auto exit = stage_ != nullptr ? stage_->tree().wait_for_exit(0) : std::nullopt) {
    report_end(exit);
  }
  std::this_thread::sleep_for(polling_interval);
  catch_up();
}

void PolledGame::begin(const Watching& /*watching*/, double limit_ms) {
  record_.ready.log = ready_offset_;
  record_.begin(log_.size());
  begun_ms_ = os::waking_ms();
  test_limit_ms_ = limit_ms;
}

void PolledGame::note_step() {
  catch_up();
  record_.begin_step(log_.size());
}

Game::Outcome PolledGame::perform(const Step& step, const Limit& limit) {
  catch_up();
  step_deadline_ms_ = os::waking_ms() + limit.ms;
  awaits_end_ = step.action->manner() == Action::Manner::awaits_quit;
  Outcome outcome;
  try {
    Task<Json> task = modproof::perform(*this, step, limit);
    while (!task.poll()) pause();
    task.take();
  } catch (const CommandError& error) {
    outcome = {.error = error.what(), .cause = error.cause};
    has_worked_ = false;
    if (error.mismatch) outcome.mismatches = {*error.mismatch};
  }
  outcome.game_ms = std::round(now_ms());
  outcome.gathered = std::exchange(record_.unreported, {});
  return outcome;
}

Game::Outcome PolledGame::run_function(const internal::FunctionCall& call, const Limit& /*limit*/) {
  throw refusal("fn " + call.name);
}

// A game that is still loading may have no window to close yet.
Game::Outcome PolledGame::shut_down(const Limit& limit) {
  constexpr double asking_interval_ms = 2000;
  awaits_end_ = true;
  double asked_ms = -asking_interval_ms;
  for (const double end_ms = now_ms() + limit.ms; now_ms() < end_ms; pause()) {
    if (now_ms() < asked_ms + asking_interval_ms) continue;
    asked_ms = now_ms();
    stage_->tree().ask_to_quit();
  }
  const Mismatch mismatch{"restart", "the game to quit",
                          fmt::format("it still running when it timed out ({})", limit.name)};
  return {.error = mismatch.describe(), .mismatches = {mismatch}, .game_ms = std::round(now_ms())};
}

void PolledGame::start_again(const StartSpec* change, internal::Handover handover) {
  start_->start_again(change, 0);
  source_ = std::make_unique<TelemetrySource>(pack_.telemetry.value(), packets_);
  record_ = std::move(handover.record);
  begun_ms_ = os::waking_ms() - handover.game_ms;
  events_taken_ = 0;
  costs_.reset();
  awaits_end_ = has_seen_end_ = false;
}

Game::Outcome PolledGame::end(bool /*lets_work_finish*/) {
  require_sound_end();
  return {};
}

std::vector<Complaint> PolledGame::complaints(bool of_start_up, std::vector<Pattern> allowed) {
  catch_up();
  for (const std::string& source : record_.lines.used().met) allowed.emplace_back(source);
  return pack_.log
      .sort(log_, of_start_up ? LogSpan{0, ready_offset_} : LogSpan{record_.lines.used().begun, log_.size()},
            allowed)
      .complaints;
}

// A game that was never heard has shown nothing until it has run to its end.
void PolledGame::require_sound_end() {
  // Or a test would pass with no game at all.
  if (stage_ == nullptr && has_worked_) ask_until_heard([&] { source_->require_alive(); });
  if (stage_ == nullptr || costs_) return;
  catch_up();
  const std::optional<os::Exit> exit = stage_->tree().wait_for_exit(0);
  if (pack_.files.frame_times && has_worked_ && (exit || !source_->was_heard()))
    return static_cast<void>(frame_costs_ms());
  if (exit && !has_ended_well()) report_end(exit);
}

const std::vector<TestRecord::Event>& PolledGame::events(const std::string& wanted) {
  for (; wanted != quit_event; pause()) {
    try {
      source_->require_event(wanted);
      break;
    } catch (const Silence&) {
      if (os::waking_ms() >= step_deadline_ms_ || has_ended_well()) throw;
    }
  }
  catch_up();
  return record_.events;
}

Json PolledGame::read(const std::string& path) {
  const std::optional<ValuePath> parsed = ValuePath::parse(path);
  if (!parsed) throw invalid_request("\"{}\" is no `as` name and no value path: for a text, use `is`", path);
  return ask_until_heard([&] { return source_->read(*parsed); });
}

std::size_t PolledGame::count_events(const std::string& name) {
  if (name == quit_event) return record_.count_events(name);
  ask_until_heard([&] {
    if (!has_ended_well()) source_->require_alive();
    source_->require_event(name);
  });
  catch_up();
  return record_.count_events(name);
}

// The game writes them when it ends.
std::vector<double> PolledGame::frame_costs_ms() {
  if (costs_) return *costs_;
  const FrameTimes& times = pack_.files.frame_times.value();
  std::optional<os::Exit> exit;
  while (!(exit = stage_->tree().wait_for_exit(100))) {
    os::heed_interrupt();
    if (now_ms() > test_limit_ms_)
      throw GameLost(
          fmt::format("the game had not finished after the test's timeout_s of {:.0f} s", test_limit_ms_ / 1000),
          {});
  }
  if (!has_ended_well()) report_end(exit);
  costs_.emplace();
  const fs::path folder = stage_->sandbox().place_of(times.folder);
  os::copy_files(folder, stage_->output() / "results");
  for (const fs::path& file : os::list_folder(folder)) {
    if (!times.file.found_in(file.filename().string())) continue;
    for (const std::string& cost : times.milliseconds.groups_in(os::read_file(file)))
      costs_->push_back(std::strtod(cost.c_str(), nullptr));
  }
  if (costs_->empty()) {
    throw invalid_request("the game ended without frame times: no file like /{}/ in {} has a line like /{}/",
                          times.file.source(), times.folder, times.milliseconds.source());
  }
  return *costs_;
}

bool PolledGame::has_ended_well() const {
  const std::optional<os::Exit> exit = stage_ != nullptr ? stage_->tree().wait_for_exit(0) : std::nullopt;
  return pack_.files.frame_times && exit && exit->is_success();
}

}  // namespace modproof
