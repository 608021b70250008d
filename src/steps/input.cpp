#include "steps/input.hpp"

#include <algorithm>

namespace modproof {
namespace {

Task<> tap(Scene& scene, std::vector<Input> inputs, double ms, bool keeps_held) {
  {
    Holding holding(scene, std::move(inputs));
    co_await scene.pass(std::max(ms, scene.pack().timing.to_ms(1)));
    if (keeps_held) holding.keep();
  }
  if (!keeps_held) co_await scene.pass(pause_after_release_ms);
}

}  // namespace

Holding::Holding(Scene& scene, Inputs inputs) : scene_(scene), inputs_(std::move(inputs)) {
  for (const Input& input : inputs_) scene_.hold(input);
}

Holding::~Holding() {
  for (const Input& input : inputs_) scene_.release(input);
}

Release Release::read(Form& form, const std::function<Inputs(const Node&)>& named) {
  const auto node =
      form.key("release", "false keeps them held after the step; true lets go of all; names, of those",
               {{"anyOf", Json::array({{{"type", "boolean"}}, Form::reference("text_or_texts")})}});
  if (!node) return {};
  return node->json().is_boolean() ? Release{!node->boolean(), node->boolean()} : Release{.inputs = named(*node)};
}

Task<> Release::perform(Scene& scene) const {
  for (const Input& input : inputs) scene.release(input);
  if (is_of_all) scene.release_all();
  if (lets_go()) co_await scene.pass(pause_after_release_ms);
}

InputStep::InputStep(Form& form, Input::Device device) : is_of_pad_(device == Input::Device::button) {
  const auto inputs = [&](const Names& names) {
    Inputs all;
    for (const std::string& name : names) all.push_back({device, name});
    return all;
  };
  press_ = inputs(form.text_or_texts("press", "One, or several to press together"));
  then_ = inputs(form.text_or_texts("then", "Pressed afterwards, one after the other"));
  if (device == Input::Device::button) read_axis(form);
  release_ = Release::read(form, [&](const Node& names) { return inputs(names.text_or_texts()); });
  ms_ = form.number("ms", "How long to hold (120)", duration_range).value_or(120);
  settle_ms_ =
      form.number("settle_ms", "How long the screen must have stayed before (1200)", duration_range).value_or(1200);
  retries_ = form.integer("retry", "How often to press again while the screen stays (0)", {0, 1000}).value_or(0);
  retry_after_ms_ =
      form.number("retry_after_ms", "How long to wait for another screen (3000)", duration_range).value_or(3000);
  form.refuse_if(press_.empty() && (!then_.empty() || !release_.lets_go()),
                 device == Input::Device::key ? "add press or release" : "add press, axis or release");
  form.refuse_if(release_.keeps_held && retries_ > 0, "what stays held cannot be pressed again: remove retry");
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
  if (press_.empty()) return release_.text();
  return fmt::format("{} {}{}{}", release_.keeps_held ? "Hold" : "Press", join(names_of(press_), " + "),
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
    co_await tap(scene, press_, ms_, release_.keeps_held);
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
  for (const Input& input : release_.inputs) scene.require_input(input);
  if (is_of_pad_) co_await scene.plug_in_pad();
  progress.expected = fmt::format("a screen that stays for {} ms", settle_ms_);
  while (!press_.empty() && !scene.has_screen_lasted(settle_ms_)) co_await next_frame;

  progress.expected = "the presses to finish";
  if (!press_.empty()) co_await press_until_heeded(scene, progress);
  co_await release_.perform(scene);
  co_return scene.screen();
}

}  // namespace modproof
