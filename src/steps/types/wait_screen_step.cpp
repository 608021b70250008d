#include <algorithm>

#include "steps/step.hpp"

namespace modproof {
namespace {

class WaitForScreen : public Action {
 public:
  explicit WaitForScreen(Form& form)
      : screen_(form.name_of("screen", "screen", "The name of a screen")),
        settle_ms_(
            form.number("settle_ms", "How long it must have been open (1000)", duration_range).value_or(1000)) {}

  std::string text() const override { return "Wait for the screen " + screen_; }
  double own_duration_ms(const Pack& /*pack*/) const override { return settle_ms_; }

  void tell(Needs& needs, const Pack& pack) const override {
    needs.ability("screen");
    needs.rows("wait", pack.vocabulary.screen_needs);
  }

  Task<Json> perform(Scene& scene, Progress& progress) const override {
    const Vocabulary& names = scene.pack().vocabulary;
    scene.require_rows("wait", names.screen_needs);
    const auto alias = names.screen_aliases.find(screen_);
    const std::string screen = alias == names.screen_aliases.end() ? screen_ : alias->second;
    if (std::ranges::count(names.screens, screen) == 0 && screen != scene.screen())
      throw CommandError(Cause::invalid, unknown_name("screen", screen, names.screens));
    progress.expected = "the screen " + screen;
    while (scene.screen() != screen || !scene.has_screen_lasted(settle_ms_)) {
      progress.actual = scene.screen();
      co_await next_frame;
    }
    co_return screen;
  }

 private:
  std::string screen_;
  double settle_ms_;
};

}  // namespace

StepType wait_screen_step() { return wait_step("screen", make_action<WaitForScreen>); }

}  // namespace modproof
