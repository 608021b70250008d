#include "steps/step.hpp"

namespace modproof {
namespace {

class WaitUntilStill : public Action {
 public:
  explicit WaitUntilStill(Form& form)
      : path_(form.path("still", "A live value that must stop changing")),
        for_ms_(form.number("for_ms", "How long it must stay the same (1000)", {1, duration_range.max})
                    .value_or(1000)) {}

  std::string text() const override { return fmt::format("Wait until {} is still for {} ms", path_.text, for_ms_); }
  double own_duration_ms(const Pack& /*pack*/) const override { return for_ms_; }
  void tell(Needs& needs, const Pack& /*pack*/) const override { needs.value("wait", path_.text); }

  Task<Json> perform(Scene& scene, Progress& progress) const override {
    progress.check = "wait for " + path_.text;
    progress.expected = fmt::format("the same value for {} ms", for_ms_);
    const Names paths{path_.text};
    Task<bool> fetching = scene.fetch(paths);
    const bool takes_frames = co_await std::move(fetching);
    Json last = scene.read(path_.text);
    for (double end_ms = scene.now_ms() + for_ms_; !scene.has_reached(end_ms);) {
      if (!takes_frames) co_await next_frame;
      fetching = scene.fetch(paths);
      co_await std::move(fetching);
      Json value = scene.read(path_.text);
      if (value == last) continue;
      progress.actual = fmt::format("a change from {} to {}", to_text(last), to_text(value));
      last = std::move(value);
      end_ms = scene.now_ms() + for_ms_;
    }
    co_return last;
  }

 private:
  ValuePath path_;
  double for_ms_;
};

}  // namespace

StepType wait_still_step() { return wait_step("still", make_action<WaitUntilStill>); }

}  // namespace modproof
