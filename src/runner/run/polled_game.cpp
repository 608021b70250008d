#include "runner/run/polled_game.hpp"

#include <thread>

#include "os/files/copies.hpp"
#include "os/files/files.hpp"
#include "os/network/endpoint.hpp"
#include "os/system.hpp"

namespace modproof {
namespace {

constexpr std::chrono::milliseconds polling_interval(5);

}  // namespace

double PolledGame::game_ms() const { return std::round(os::waking_ms() - begun_ms_); }

void PolledGame::catch_up() {
  source_->poll();
  if (process_ != nullptr) process_->follow_foreign_log();
}

GameLost PolledGame::loss(const std::optional<os::Exit>& exit) {
  catch_up();
  return {process_->describe_end(exit, "", {begun_offset_, log_.size()}),
          {exit ? exit->signal : "", {}, log_tail()}};
}

template <class Work>
auto PolledGame::watched(const Work& work) {
  constexpr int grace_ms = 5000;
  try {
    return work();
  } catch (const os::Disconnected&) {
    throw loss(process_->tree().wait_for_exit(grace_ms));
  } catch (GameLost& lost) {
    catch_up();
    lost.crash.log_tail = log_tail();
    throw;
  }
}

template <class Ask>
auto PolledGame::ask_until_heard(const Ask& ask) {
  for (const double asked_ms = os::waking_ms();; pause()) {
    try {
      return watched(ask);
    } catch (const Silence&) {
      const bool may_be_loading =
          process_ != nullptr && !source_->was_heard() && os::waking_ms() < step_deadline_ms_;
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
  if (os::interrupted()) throw Interrupted();
  if (has_ended_well()) {
    // Its last packets get one more look.
    if (std::exchange(has_seen_end_, true))
      throw CommandError(Cause::failed, "the game had run to its end before this step did");
  } else if (const auto exit = process_ != nullptr ? process_->tree().wait_for_exit(0) : std::nullopt) {
    throw loss(exit);
  }
  std::this_thread::sleep_for(polling_interval);
  catch_up();
}

void PolledGame::pause(const Mismatch& lack) {
  if (os::waking_ms() < step_deadline_ms_) return pause();
  source_->check_health();
  throw CommandError(Mismatch{lack.check, lack.expected,
                              fmt::format("{} when it timed out ({})", display(lack.actual), limit_name_)});
}

void PolledGame::begin(bool /*measures_frames*/, double limit_ms) {
  begun_offset_ = log_.size();
  lines_ = {ready_offset_, begun_offset_};
  begun_ms_ = os::waking_ms();
  test_limit_ms_ = limit_ms;
  this_step_.log = begun_offset_;
  watched([&] { source_->check_health(); });
}

void PolledGame::note_step() {
  catch_up();
  previous_step_ = std::exchange(this_step_, {log_.size(), source_->events_so_far()});
}

Game::Outcome PolledGame::perform(const Step& step, double limit_ms, const std::string& limit_name) {
  note_step();
  step_deadline_ms_ = os::waking_ms() + limit_ms;
  limit_name_ = limit_name;
  Outcome outcome;
  try {
    watched([&] { std::visit([&](const auto& action) { this->carry_out(action); }, step.action); });
  } catch (const CommandError& error) {
    outcome = {.error = error.what(), .cause = error.cause};
    has_worked_ = false;
    if (error.mismatch) outcome.mismatches = {*error.mismatch};
  }
  outcome.game_ms = game_ms();
  outcome.gathered = news_;
  gathered_.take_from(std::exchange(news_, {}));
  return outcome;
}

Game::Outcome PolledGame::run_function(const std::string& name, double /*limit_ms*/,
                                       const std::string& /*limit_name*/) {
  throw invalid_request("unavailable: fn {}: needs modproof's own host", name);
}

Game::Outcome PolledGame::end(bool /*lets_work_finish*/) {
  require_sound_end();
  return {};
}

std::vector<Complaint> PolledGame::complaints(bool of_start_up, std::vector<Pattern> allowed) {
  catch_up();
  for (const std::string& source : lines_.met()) allowed.emplace_back(source);
  return pack_.log
      .sort(log_, of_start_up ? LogSpan{0, ready_offset_} : LogSpan{begun_offset_, log_.size()}, allowed)
      .complaints;
}

// A game that was never heard has shown nothing until it has run to its end.
void PolledGame::require_sound_end() {
  // Or a test would pass with no game at all.
  if (process_ == nullptr && has_worked_) ask_until_heard([&] { source_->require_alive(); });
  if (process_ == nullptr || costs_) return;
  catch_up();
  const std::optional<os::Exit> exit = process_->tree().wait_for_exit(0);
  if (pack_.files.frame_times && has_worked_ && (exit || !source_->was_heard()))
    return static_cast<void>(frame_costs_ms());
  if (exit && !has_ended_well()) throw loss(exit);
  watched([&] { source_->check_health(); });
}

void PolledGame::carry_out(const WaitForEvent& step) {
  for (std::size_t next = step.since_step ? previous_step_.events : 0;;) {
    try {
      for (const Names& events = source_->events(step.event); next < events.size(); ++next) {
        if (events[next] == step.event && used_events_.insert(next).second) return;
      }
    } catch (const Silence&) {
      if (os::waking_ms() >= step_deadline_ms_ || has_ended_well()) throw;
      pause();
      continue;
    }
    pause({"wait", "the event " + step.event, "none"});
  }
}

void PolledGame::carry_out(const WaitForLog& step) {
  const auto since = step.since_step ? std::optional(previous_step_.log) : std::nullopt;
  while (!lines_.take(log_, step.pattern, since))
    pause({"wait", fmt::format("a log line that matches /{}/", step.pattern.source()), "none"});
}

void PolledGame::carry_out(const WaitForValue& step) {
  for (Mismatch lack{"", "a value", nullptr};;
       pause({"wait for " + step.check.subject, lack.expected, lack.actual})) {
    try {
      const std::optional<Mismatch> mismatch =
          step.check.judge([&](const std::string& name) { return lookup(name); });
      if (!mismatch) return;
      lack = *mismatch;
    } catch (const CommandError& error) {
      if (error.cause != Cause::absent) throw;
      lack.actual = fmt::format("none ({})", error.what());
    }
  }
}

void PolledGame::carry_out(const WaitForTime& step) {
  for (const double end_ms = os::waking_ms() + step.ms; os::waking_ms() < end_ms;)
    pause({"wait", fmt::format("{} ms to pass", step.ms), "no further"});
}

void PolledGame::carry_out(const WaitForFrames& step) {
  for (const std::int64_t last = source_->frame() + step.frames; source_->frame() < last;)
    pause({"wait", fmt::format("{} frames to pass", step.frames), "no further"});
}

void PolledGame::carry_out(const ReadStep& step) { news_.values.emplace(step.as, read(step.path.text)); }

void PolledGame::carry_out(const SetStep& step) {
  for (const auto& [path, value] : step.assignments) source_->write(path, value);
}

void PolledGame::carry_out(const SampleStep& step) {
  Series series;
  const auto take = [&] {
    Json value = read(step.path.text);
    cut_for_display(value, longest_sample);
    series.emplace_back(game_ms(), std::move(value));
  };
  take();
  const double first_ms = os::waking_ms();
  for (double due_ms = 0; due_ms < step.for_ms; take()) {
    // A slow answer drops samples, and does not make the step longer.
    due_ms = std::min(
        (std::floor(std::max(due_ms, os::waking_ms() - first_ms) / step.every_ms + 1e-9) + 1) * step.every_ms,
        step.for_ms);
    while (os::waking_ms() < first_ms + due_ms)
      pause({"sample", fmt::format("{} s of samples", step.for_ms / 1000), "no further"});
  }
  news_.series[step.as] = std::move(series);
}

void PolledGame::carry_out(const CommandStep& step) {
  Json result = source_->send(step, step_deadline_ms_ - os::waking_ms());
  if (!step.as.empty()) news_.values[step.as] = std::move(result);
}

Json PolledGame::read(const std::string& path) {
  const std::optional<ValuePath> parsed = ValuePath::parse(path);
  if (!parsed) throw invalid_request("\"{}\" is no `as` name and no value path: for a text, use `is`", path);
  return ask_until_heard([&] { return source_->read(*parsed); });
}

std::size_t PolledGame::count_events(const std::string& name) {
  return static_cast<std::size_t>(ask_until_heard([&] {
    if (!has_ended_well()) source_->require_alive();
    return std::ranges::count(source_->events(name), name);
  }));
}

// The host may have answered before its line reached the file, but not before its next answer.
std::size_t PolledGame::count_lines(const Pattern& pattern) {
  watched([&] { source_->check_health(); });
  catch_up();
  return lines_.count(log_, pattern);
}

// The game writes them when it ends.
std::vector<double> PolledGame::frame_costs_ms() {
  if (costs_) return *costs_;
  const FrameTimes& times = pack_.files.frame_times.value();
  std::optional<os::Exit> exit;
  while (!(exit = process_->tree().wait_for_exit(100))) {
    if (os::interrupted()) throw Interrupted();
    if (game_ms() > test_limit_ms_)
      throw GameLost(
          fmt::format("the game had not finished after the test's timeout_s of {:.0f} s", test_limit_ms_ / 1000),
          {});
  }
  if (!has_ended_well()) throw loss(exit);
  costs_.emplace();
  const fs::path folder = process_->sandbox().place_of(times.folder);
  os::copy_files(folder, process_->output() / "results");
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
  const std::optional<os::Exit> exit = process_ != nullptr ? process_->tree().wait_for_exit(0) : std::nullopt;
  return pack_.files.frame_times && exit && exit->code == 0 && exit->signal.empty();
}

Names PolledGame::log_tail() const {
  constexpr std::size_t lines = 30;
  return log_.tail({0, log_.size()}, lines);
}

}  // namespace modproof
