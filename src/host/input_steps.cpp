#include <algorithm>

#include "host/steps.hpp"

namespace modproof::host {
namespace {

using Presses = std::vector<Controls::Press>;

constexpr double pause_after_release_ms = InputStep::pause_after_release_ms;

Presses find_controls(const Host& host, const InputStep& step, const Names& names) {
  Presses presses;
  for (const std::string& name : names) {
    presses.push_back(step.is_keyboard ? Controls::key(name) : host.controls.button(name));
  }
  return presses;
}

// Lets go also when the step is cut short.
class Holding {
 public:
  Holding(Controls& controls, Presses presses) : controls_(controls), presses_(std::move(presses)) {
    for (const Controls::Press press : presses_) controls_.hold(press);
  }
  Holding(const Holding&) = delete;
  Holding& operator=(const Holding&) = delete;
  ~Holding() {
    for (const Controls::Press press : presses_) controls_.release(press);
  }
  void keep() { presses_.clear(); }

 private:
  Controls& controls_;
  Presses presses_;
};

Task<> tap(Host& host, Presses presses, double ms, bool keep_held) {
  {
    Holding holding(host.controls, std::move(presses));
    co_await wait_frames(std::max<std::int64_t>(host.pack.timing.to_frames(ms), 1));
    if (keep_held) holding.keep();
  }
  if (!keep_held) co_await wait_frames(host.pack.timing.to_frames(pause_after_release_ms));
}

// True if the screen is another within `frames`.
Task<bool> leaves(const Host& host, const std::string& screen, std::int64_t frames) {
  for (; frames > 0 && host.timeline.screen() == screen; --frames) co_await next_frame;
  co_return host.timeline.screen() != screen;
}

}  // namespace

Task<Json> perform(Host& host, const InputStep& step, Progress& progress) {
  require_graphics(host, progress.check);
  Presses first = find_controls(host, step, step.press);
  if (!step.axis.empty()) first.push_back(Controls::axis(step.axis, step.value));
  const Presses then = find_controls(host, step, step.then);
  const Presses to_release = find_controls(host, step, step.release);

  progress.expected = fmt::format("a screen that stays for {} ms", step.settle_ms);
  while (!first.empty() && host.timeline.frames_on_screen() < host.pack.timing.to_frames(step.settle_ms)) {
    co_await next_frame;
  }
  progress.expected = "the presses to finish";
  const std::string screen = host.timeline.screen();
  for (std::int64_t presses = 1; !first.empty(); ++presses) {
    co_await tap(host, first, step.ms, step.keep_held);
    for (const Controls::Press press : then) {
      const Presses single(1, press);
      co_await tap(host, single, step.ms, false);
    }
    if (step.retry == 0) break;
    const bool has_left = co_await leaves(host, screen, host.pack.timing.to_frames(step.retry_after_ms));
    if (has_left) break;
    if (presses > step.retry) {
      Mismatch mismatch{progress.check, "another screen", fmt::format("{} after {} presses", screen, presses)};
      throw CommandError(std::move(mismatch));
    }
  }

  for (const Controls::Press press : to_release) host.controls.release(press);
  if (step.release_all) host.controls.release_all();
  if (step.release_all || !to_release.empty())
    co_await wait_frames(host.pack.timing.to_frames(pause_after_release_ms));
  co_return host.timeline.screen();
}

}  // namespace modproof::host
