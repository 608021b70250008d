#include "steps/input.hpp"

#include <algorithm>

namespace modproof {
namespace {

// The game gets this long to see a release, so that the same button pressed next is a new press.
constexpr double pause_after_release_ms = 150;

// Lets go also when the step is cut short.
class Holding {
 public:
  Holding(Scene& scene, std::vector<Input> inputs) : scene_(scene), inputs_(std::move(inputs)) {
    for (const Input& input : inputs_) scene_.hold(input);
  }
  Holding(const Holding&) = delete;
  Holding& operator=(const Holding&) = delete;
  ~Holding() {
    for (const Input& input : inputs_) scene_.release(input);
  }

  void keep() { inputs_.clear(); }

 private:
  Scene& scene_;
  std::vector<Input> inputs_;
};

Task<> tap(Scene& scene, std::vector<Input> inputs, double ms, bool keeps_held) {
  {
    Holding holding(scene, std::move(inputs));
    co_await scene.pass(std::max(ms, scene.pack().timing.to_ms(1)));
    if (keeps_held) holding.keep();
  }
  if (!keeps_held) co_await scene.pass(pause_after_release_ms);
}

}  // namespace

InputStep::InputStep(Form& form, Input::Device device) {
  const auto inputs = [&](const Names& names) {
    Inputs all;
    for (const std::string& name : names) all.push_back({device, name});
    return all;
  };
  press_ = inputs(form.text_or_texts("press", "One, or several to press together"));
  then_ = inputs(form.text_or_texts("then", "Pressed afterwards, one after the other"));
  if (device == Input::Device::button) read_axis(form);
  const auto release =
      form.key("release", "false keeps them held after the step; true lets go of all; names, of those",
               {{"anyOf", Json::array({{{"type", "boolean"}}, Form::reference("text_or_texts")})}});
  if (release && release->json().is_boolean()) {
    releases_all_ = release->boolean();
    keeps_held_ = !releases_all_;
  } else if (release) {
    release_ = inputs(release->text_or_texts());
  }
  ms_ = form.number("ms", "How long to hold (120)", duration_range).value_or(120);
  settle_ms_ =
      form.number("settle_ms", "How long the screen must have stayed before (1200)", duration_range).value_or(1200);
  retries_ = form.integer("retry", "How often to press again while the screen stays (0)", {0, 1000}).value_or(0);
  retry_after_ms_ =
      form.number("retry_after_ms", "How long to wait for another screen (3000)", duration_range).value_or(3000);
  form.refuse_if(press_.empty() && (!then_.empty() || (!releases_all_ && release_.empty())),
                 device == Input::Device::key ? "add press or release" : "add press, axis or release");
  form.refuse_if(keeps_held_ && retries_ > 0, "what stays held cannot be pressed again: remove retry");
}

void InputStep::read_axis(Form& form) {
  const auto axis = form.key("axis", "A stick's axis or a trigger, by name or number",
                             {{"type", {"string", "integer"}}, {"minLength", 1}});
  const auto value =
      form.number("value", "Where to move that axis", {-1, 1}, axis ? Form::Need::required : Form::Need::optional);
  if (axis)
    press_.push_back({Input::Device::axis,
                      axis->json().is_number() ? std::to_string(axis->integer()) : axis->text(),
                      value.value_or(0)});
  if (value && !axis) form.key("value", "", {}).value().key_error("a value is for an axis: add axis, or remove it");
}

std::string InputStep::text() const {
  if (press_.empty()) return "Let go of " + (releases_all_ ? "all" : join(names_of(release_)));
  return fmt::format("{} {}{}{}", keeps_held_ ? "Hold" : "Press", join(names_of(press_), " + "),
                     then_.empty() ? "" : ", then ", join(names_of(then_)));
}

double InputStep::own_duration_ms(const Pack& /*pack*/) const {
  const double once = (ms_ + pause_after_release_ms) * static_cast<double>(1 + then_.size());
  const auto tries = static_cast<double>(retries_ + 1);
  return settle_ms_ + tries * (once + (retries_ > 0 ? retry_after_ms_ : 0));
}

Task<> InputStep::press_until_heeded(Scene& scene, const Progress& progress) const {
  const std::string screen = scene.screen();
  for (std::int64_t presses = 1;; ++presses) {
    co_await tap(scene, press_, ms_, keeps_held_);
    for (const Input& input : then_) {
      const Inputs single(1, input);
      co_await tap(scene, single, ms_, false);
    }
    if (retries_ == 0) co_return;
    for (const double end_ms = scene.now_ms() + retry_after_ms_;
         scene.screen() == screen && !scene.has_reached(end_ms);)
      co_await next_frame;
    if (scene.screen() != screen) co_return;
    if (presses > retries_) {
      Mismatch mismatch{progress.check, "another screen", fmt::format("{} after {} presses", screen, presses)};
      throw CommandError(std::move(mismatch));
    }
  }
}

Task<Json> InputStep::perform(Scene& scene, Progress& progress) const {
  scene.require_graphics(progress.check);
  for (const Input& input : press_) scene.require_input(input);
  for (const Input& input : then_) scene.require_input(input);
  for (const Input& input : release_) scene.require_input(input);
  progress.expected = fmt::format("a screen that stays for {} ms", settle_ms_);
  while (!press_.empty() && !scene.has_screen_lasted(settle_ms_)) co_await next_frame;

  progress.expected = "the presses to finish";
  if (!press_.empty()) co_await press_until_heeded(scene, progress);
  for (const Input& input : release_) scene.release(input);
  if (releases_all_) scene.release_all();
  if (releases_all_ || !release_.empty()) co_await scene.pass(pause_after_release_ms);
  co_return scene.screen();
}

}  // namespace modproof
