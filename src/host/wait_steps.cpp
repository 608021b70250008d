#include <algorithm>

#include "host/steps.hpp"

namespace modproof::host {

Task<Json> perform(Host& host, const WaitForEvent& step, Progress& progress) {
  host.timeline.require_event(step.event);
  progress.expected = "the event " + step.event;
  progress.actual = "none";
  TestRecord& test = host.test;
  const std::vector<Timeline::Event>& events = host.timeline.events();
  for (std::size_t next = step.since_step ? test.previous_step.events : test.first_unused_events[step.event];;
       ++next) {
    while (next == events.size()) co_await next_frame;
    if (events[next].name != step.event || !test.counts_event(next) || !test.used_events.insert(next).second)
      continue;
    if (!step.since_step) test.first_unused_events[step.event] = next + 1;
    Json found;
    found["event"] = step.event;
    found["detail"] = events[next].detail;
    co_return found;
  }
}

Task<Json> perform(Host& host, const WaitForLog& step, Progress& progress) {
  progress.expected = fmt::format("a log line that matches /{}/", step.pattern.source());
  progress.actual = "none";
  const auto since = step.since_step ? std::optional(host.test.previous_step.log) : std::nullopt;
  std::optional<std::string> found;
  while (!(found = host.test.lines.take(host.timeline.log(), step.pattern, since))) co_await next_frame;
  co_return *found;
}

Task<Json> perform(Host& host, const WaitForScreen& step, Progress& progress) {
  const Pack& pack = host.pack;
  if (const auto lost = host.bindings.unavailable("wait", pack.vocabulary.screen_needs))
    throw CommandError(Cause::invalid, *lost);
  const auto alias = pack.vocabulary.screen_aliases.find(step.screen);
  const std::string screen = alias == pack.vocabulary.screen_aliases.end() ? step.screen : alias->second;
  if (std::ranges::find(pack.vocabulary.screens, screen) == pack.vocabulary.screens.end() &&
      screen != host.timeline.screen()) {
    throw CommandError(Cause::invalid, unknown_name("screen", screen, pack.vocabulary.screens));
  }
  progress.expected = "the screen " + screen;
  while (host.timeline.screen() != screen ||
         host.timeline.frames_on_screen() < pack.timing.to_frames(step.settle_ms)) {
    progress.actual = host.timeline.screen();
    co_await next_frame;
  }
  co_return screen;
}

Task<Json> perform(Host& host, const WaitForValue& step, Progress& progress) {
  LiveEvidence evidence(host);
  const ValueCheck::Lookup lookup = [&](const std::string& name) { return evidence.lookup(name); };
  progress.check = "wait for " + step.check.subject;
  progress.expected = "a value";
  while (true) {
    try {
      std::optional<Mismatch> mismatch = step.check.judge(lookup);
      if (!mismatch) break;
      progress.expected = std::move(mismatch->expected);
      progress.actual = std::move(mismatch->actual);
    } catch (const CommandError& error) {
      if (error.cause != Cause::absent) throw;
      progress.actual = fmt::format("none ({})", error.what());
    }
    co_await next_frame;
  }
  co_return lookup(step.check.subject);
}

}  // namespace modproof::host
