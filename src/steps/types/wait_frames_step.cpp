#include "steps/step.hpp"

namespace modproof {
namespace {

class WaitForFrames : public Action {
 public:
  explicit WaitForFrames(Form& form)
      : frames_(form.integer("frames", "So many", duration_range, Form::Need::required).value_or(0)) {}

  std::string text() const override { return "Wait " + count_of(static_cast<std::size_t>(frames_), "frame"); }
  void tell(Needs& needs, const Pack& /*pack*/) const override { needs.ability("frames"); }
  double own_duration_ms(const Pack& pack) const override { return pack.timing.to_ms(frames_); }

  Task<Json> perform(Scene& scene, Progress& progress) const override {
    progress.expected = fmt::format("{} frames to pass", frames_);
    for (const std::int64_t last = scene.frame() + frames_; scene.frame() < last;) co_await next_frame;
    co_return scene.frame();
  }

 private:
  std::int64_t frames_;
};

}  // namespace

StepType wait_frames_step() { return wait_step("frames", make_action<WaitForFrames>); }

}  // namespace modproof
