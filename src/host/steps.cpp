#include "host/steps.hpp"

#include <algorithm>

namespace modproof::host {
namespace {

Task<Json> perform(Host& host, const WaitForTime& step, Progress& progress) {
  progress.expected = fmt::format("{} ms to pass", step.ms);
  co_await wait_frames(host.pack.timing.to_frames(step.ms));
  co_return host.timeline.frame();
}

Task<Json> perform(Host& host, const WaitForFrames& step, Progress& progress) {
  progress.expected = fmt::format("{} frames to pass", step.frames);
  co_await wait_frames(step.frames);
  co_return host.timeline.frame();
}

Task<Json> perform(Host& host, const ReadStep& step, Progress& /*progress*/) {
  Json value = host.values.read(step.path);
  host.test.store(&Gathered::values, step.as, value);
  return ready(std::move(value));
}

Task<Json> perform(Host& host, const SetStep& step, Progress& /*progress*/) {
  Json read_back;
  for (const auto& [path, value] : step.assignments) read_back[path.text] = host.values.write(path, value);
  return ready(std::move(read_back));
}

Task<Json> perform(Host& host, const SampleStep& step, Progress& progress) {
  progress.expected = fmt::format("{} s of samples", step.for_ms / 1000);
  const std::int64_t last_frame = host.pack.timing.to_frames(step.for_ms);
  Series series;
  Series whole;
  double next_ms = 0;
  for (std::int64_t frame = 0; frame <= last_frame; ++frame) {
    if (frame > 0) co_await next_frame;
    if (frame < host.pack.timing.to_frames(next_ms) && frame < last_frame) continue;
    Json value = host.values.read(step.path);
    if (step.answers) whole.emplace_back(test_time_ms(host), value);
    cut_for_display(value, longest_sample);
    series.emplace_back(test_time_ms(host), std::move(value));
    next_ms = (std::floor(host.pack.timing.to_ms(frame) / step.every_ms + 1e-9) + 1) * step.every_ms;
  }
  host.test.store(&Gathered::series, step.as, series);
  co_return whole;
}

Task<Json> perform(Host& host, const AssertStep& step, Progress& /*progress*/) {
  LiveEvidence evidence(host);
  Judgement judgement = judge(step.checks, evidence);
  const auto is_no_crash = [](const Check& check) { return std::holds_alternative<NoCrashCheck>(check); };
  if (const Names faults = host.mods.all_faults();
      !faults.empty() && std::ranges::any_of(step.checks, is_no_crash)) {
    judgement.mismatches.push_back({"no_crash", "every mod to run", faults.front()});
  }
  if (judgement.holds()) return ready(true);
  throw CommandError(judgement.errors.empty() ? Cause::failed : Cause::invalid, judgement.describe());
}

Task<Json> perform(Host& host, const CommandStep& step, Progress& progress) {
  progress.expected = step.command + " to answer";
  Call call{step.args, nullptr};
  Task<Json> command = host.actions.run_to_end(step.command, std::move(call));
  Json result = co_await std::move(command);
  if (!step.as.empty()) host.test.store(&Gathered::values, step.as, result);
  co_return result;
}

Task<Json> perform(Host& host, const PackStep& step, Progress& /*progress*/) {
  const StepKind& kind = *step.kind;
  if (const auto lost = host.bindings.unavailable(kind.name, host.pack.needs_of(kind.operand, step.operand))) {
    throw CommandError(Cause::invalid, *lost);
  }
  Call call;
  call.args.push_back(step.operand);
  Task<Json> task = host.commands.run(std::string(adapter_prefix) + kind.name, std::move(call));
  while (!task.poll()) {
    co_await next_frame;
    if (kind.jumps) ++host.test.jumped_frames;
  }
  co_return task.take();
}

std::int64_t counted_frames(const Host& host) { return host.timeline.frame() - host.test.jumped_frames; }

}  // namespace

Task<> wait_frames(std::int64_t frames) {
  for (; frames > 0; --frames) co_await next_frame;
}

Task<Json> within(Host& host, Task<Json> task, Limit limit, const Progress& progress) {
  const std::int64_t last_frame = counted_frames(host) + host.pack.timing.to_frames(limit.ms);
  const Names earlier_faults = host.mods.faults();
  while (!task.poll()) {
    // A script that has failed may hold the game still, and then a wait would prove nothing.
    if (const auto fault = host.mods.script_fault()) throw CommandError(Cause::failed, *fault);
    for (const std::string& fault : host.mods.faults()) {
      if (std::ranges::find(earlier_faults, fault) == earlier_faults.end())
        throw CommandError(Cause::failed, fault);
    }
    if (counted_frames(host) >= last_frame) {
      const std::string seen = progress.actual.is_null() ? "no further" : display(progress.actual);
      Mismatch mismatch{progress.check, progress.expected,
                        fmt::format("{} when it timed out ({})", seen, limit.name)};
      throw CommandError(std::move(mismatch));
    }
    co_await next_frame;
  }
  co_return task.take();
}

Task<Json> run_step(Host& host, Step step, Limit limit) {
  host.test.previous_step = std::exchange(host.test.this_step, host.timeline.now());
  Progress progress{step.verb, "it to finish", nullptr};
  Task<Json> task = std::visit([&](const auto& action) { return perform(host, action, progress); }, step.action);
  Task<Json> limited = within(host, std::move(task), std::move(limit), progress);
  co_return co_await std::move(limited);
}

Task<Json> run_step(Host& host, const Json& step) {
  Step parsed = *read_strictly(step, [&](const Node& node) { return read_step(node, host.pack); });
  const double limit_ms = parsed.limit_ms(host.pack);
  return run_step(host, std::move(parsed), {limit_ms, step_limit_name(limit_ms)});
}

std::size_t LiveEvidence::count_events(const std::string& name) {
  host_.timeline.require_event(name);
  const auto& events = host_.timeline.events();
  std::size_t count = 0;
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (events[i].name == name && host_.test.counts_event(i)) ++count;
  }
  return count;
}

std::size_t LiveEvidence::count_lines(const Pattern& pattern) {
  return host_.test.lines.count(host_.timeline.log(), pattern);
}

double test_time_ms(const Host& host) {
  return std::round(host.pack.timing.to_ms(counted_frames(host) - host.test.first_frame) * 1000) / 1000;
}

void require_graphics(const Host& host, std::string_view verb) {
  if (const auto lack = host.pack.lack_of(std::string(verb))) throw CommandError(Cause::invalid, *lack);
  if (!host.config.graphics) {
    throw invalid_request(
        "{} needs graphics, and this game has none: give the test \"graphics\": true, "
        "or start without --headless",
        verb);
  }
}

}  // namespace modproof::host
