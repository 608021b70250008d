#include "steps/step.hpp"

namespace modproof {
namespace {

class WaitForTime : public Action {
 public:
  explicit WaitForTime(Form& form)
      : ms_(form.number("ms", "Of game time", duration_range, Form::Need::required).value_or(0)) {}

  std::string text() const override { return fmt::format("Wait {} ms", ms_); }
  double own_duration_ms(const Pack& /*pack*/) const override { return ms_; }

  Task<Json> perform(Scene& scene, Progress& progress) const override {
    progress.expected = fmt::format("{} ms to pass", ms_);
    co_await scene.pass(ms_);
    co_return scene.pack().has_our_host() ? Json(scene.frame()) : Json();
  }

 private:
  double ms_;
};

}  // namespace

StepType wait_ms_step() { return wait_step("ms", make_action<WaitForTime>); }

}  // namespace modproof
