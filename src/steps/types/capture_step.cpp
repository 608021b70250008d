#include "steps/step.hpp"
#include "steps/words.hpp"

namespace modproof {
namespace {

class CaptureStep : public Action {
 public:
  explicit CaptureStep(Form& form) : name_(form.text("capture", "Saves a PNG of the frame under this name")) {
    if (std::string other = form.text("name", "Takes the place of that name", Form::Need::optional); !other.empty())
      name_ = std::move(other);
  }

  std::string text() const override { return "Capture the frame as " + name_; }
  void tell(Needs& needs, const Pack& /*pack*/) const override { needs.graphics = needs.looks = true; }

  Task<Json> perform(Scene& scene, Progress& progress) const override {
    scene.require_graphics("capture");
    progress.expected = "the game to show a frame";
    Task<std::string> capture = scene.capture(name_);
    const std::string file = co_await std::move(capture);
    scene.record().store(&Gathered::frames, name_, file);
    co_return file;
  }

 private:
  std::string name_;
};

}  // namespace

StepType capture_step() {
  return {"capture", "capture [name]: saves the frame as a PNG, and answers its path", make_action<CaptureStep>,
          [](const Words& words) {
            expect_words(words, 0, 2);
            return step_of("capture", words.empty() ? "frame" : display(words.back()));
          }};
}

}  // namespace modproof
