#include <algorithm>

#include "steps/check.hpp"
#include "steps/condition.hpp"

namespace modproof {
namespace {

class SeriesCheck : public Check {
 public:
  explicit SeriesCheck(Form& form)
      : name_(form.text("series", "The `as` name of a sample step")),
        rises_by_(form.number("rises_by", "The last sample is at least so much above the first", {.min = 0})),
        falls_by_(form.number("falls_by", "The last sample is at least so much below the first", {.min = 0})),
        reaches_(form.number("reaches", "Some sample is at least this", {})) {
    const Json pair{{"type", "array"}, {"items", {{"type", "number"}}}, {"minItems", 2}, {"maxItems", 2}};
    if (const auto bounds = form.key("always_between", "Every sample is within these", pair))
      always_between_ = read_bounds(*bounds);
    form.refuse_if(!rises_by_ && !falls_by_ && !reaches_ && !always_between_,
                   "there is no condition: add rises_by, falls_by, reaches or always_between");
  }

  std::string text() const override { return "series " + name_; }

  void tell(Needs& needs) const override {
    if (std::ranges::count(needs.sampled, name_) == 0) needs.unsampled.push_back(name_);
  }

  Mismatches judge(Evidence& evidence) const override {
    const std::string label = text();
    const auto found = evidence.gathered().series.find(name_);
    if (found == evidence.gathered().series.end() || found->second.empty()) {
      Names sampled;
      for (const auto& entry : evidence.gathered().series) sampled.push_back(entry.first);
      const std::string unknown = unknown_name("series", name_, sampled);
      throw invalid_request("{}: add a sample step with that `as`", unknown);
    }
    const Series& series = found->second;
    if (series.size() == 1 && (rises_by_ == 0 || falls_by_ == 0))
      throw invalid_request("{} has one sample, which is compared with itself: raise for_s", label);
    const auto at = [](const auto& sample) {
      return fmt::format("{} at {} ms", to_text(sample.second), sample.first);
    };
    const auto odd = std::ranges::find_if(series, [](const auto& sample) { return !sample.second.is_number(); });
    if (odd != series.end()) return {{label, "numbers", at(*odd)}};

    const auto number = [](const auto& sample) { return sample.second.template get<double>(); };
    const double first = number(series.front());
    const double last = number(series.back());
    const std::string change = fmt::format("{:+.6g} (from {} to {})", last - first, first, last);
    // 0.3 - 0.1 is a hair under 0.2 in binary, and must still count as a rise by 0.2.
    const double rounding = std::max(std::abs(first), std::abs(last)) * 1e-15;
    note_bounds(evidence, first);
    Mismatches mismatches;
    if (rises_by_ && last - first + rounding < *rises_by_) {
      mismatches.push_back({label, fmt::format("a rise by at least {}", *rises_by_), change});
    }
    if (falls_by_ && first - last + rounding < *falls_by_) {
      mismatches.push_back({label, fmt::format("a fall by at least {}", *falls_by_), change});
    }
    if (const auto peak = std::ranges::max_element(series, {}, number); reaches_ > number(*peak)) {
      mismatches.push_back({label, fmt::format("it to reach {}", reaches_.value_or(0)), "at most " + at(*peak)});
    }
    const Range bounds = always_between_.value_or(Range());
    const auto outside = std::ranges::find_if(
        series, [&](const auto& sample) { return number(sample) < bounds.min || number(sample) > bounds.max; });
    if (outside != series.end()) {
      mismatches.push_back({label, fmt::format("always between {} and {}", bounds.min, bounds.max), at(*outside)});
    }
    return mismatches;
  }

 private:
  void note_bounds(Evidence& evidence, double first) const {
    if (rises_by_) evidence.note_bound(name_, "ends at least at", first + *rises_by_);
    if (falls_by_) evidence.note_bound(name_, "ends at most at", first - *falls_by_);
    if (reaches_) evidence.note_bound(name_, "reaches", *reaches_);
    if (!always_between_) return;
    evidence.note_bound(name_, "always at least", always_between_->min);
    evidence.note_bound(name_, "always at most", always_between_->max);
  }

  std::string name_;
  std::optional<double> rises_by_;
  std::optional<double> falls_by_;
  std::optional<double> reaches_;
  std::optional<Range> always_between_;
};

}  // namespace

CheckType series_check() { return check_type<SeriesCheck>("series"); }

}  // namespace modproof
