#include <algorithm>
#include <cmath>

#include "steps/step.hpp"

namespace modproof {
namespace {

class SampleStep : public Action {
 public:
  explicit SampleStep(Form& form)
      : path_(form.path("read", "The live value")),
        as_(form.text("as", "The name of the series")),
        every_ms_(
            form.number("every_ms", "From one sample to the next (500)", {1, duration_range.max}).value_or(500)),
        for_ms_(form.number("for_s", "From the first to the last (10)", {0, timeout_range.max}).value_or(10) *
                1000) {
    constexpr double max_samples = 1'000'000;
    form.refuse_if(for_ms_ / every_ms_ + 1 > max_samples,
                   "more than the limit of 1,000,000 samples: raise every_ms or lower for_s");
  }

  std::string text() const override {
    return fmt::format("Sample {} for {} s as {}", path_.text, for_ms_ / 1000, as_);
  }
  double own_duration_ms(const Pack& /*pack*/) const override { return for_ms_; }

  void tell(Needs& needs, const Pack& /*pack*/) const override {
    needs.value("sample", path_.text);
    needs.stored.insert(as_);
    needs.sampled.push_back(as_);
  }

  Task<Json> perform(Scene& scene, Progress& progress) const override {
    progress.expected = fmt::format("{} s of samples", for_ms_ / 1000);
    Series series;
    Series whole;
    for (std::optional<double> first_ms;;) {
      const double asked_ms = scene.now_ms();
      Task<Json> reading = scene.read_anew(path_.text);
      Json value = co_await std::move(reading);
      if (scene.wants_answers()) whole.emplace_back(scene.rounded_ms(), value);
      cut_for_display(value, longest_sample);
      series.emplace_back(scene.rounded_ms(), std::move(value));
      if (!first_ms) first_ms = asked_ms;
      if (scene.has_reached(*first_ms + for_ms_)) break;
      // A long frame or a slow answer drops samples, and does not make the step longer.
      const double due_ms = (std::floor((scene.now_ms() - *first_ms + 1e-5) / every_ms_) + 1) * every_ms_;
      while (!scene.has_reached(*first_ms + std::min(due_ms, for_ms_))) co_await next_frame;
    }
    scene.record().store(&Gathered::series, as_, series);
    co_return whole;
  }

 private:
  ValuePath path_;
  std::string as_;
  double every_ms_;
  double for_ms_;
};

}  // namespace

StepType sample_step() {
  StepType type = nested_step(
      "sample", "sample <path> [every_ms=500] [for_s=10] [as=name]: takes a series of [game_ms, value] pairs",
      make_action<SampleStep>, "read");
  type.from_words = [plain = type.from_words](const Words& words) {
    Json step = plain(words);
    step["sample"].emplace("as", "last");
    return step;
  };
  return type;
}

}  // namespace modproof
