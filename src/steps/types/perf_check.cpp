#include <algorithm>
#include <cmath>

#include "steps/count.hpp"

namespace modproof {
namespace {

class PerfCheck : public Check {
 public:
  explicit PerfCheck(Form& form) {
    form.object(
        "perf", "The real cost of the test's frames", [this](Form& limits) { read_limits(limits); },
        Form::Need::required);
  }

  std::string text() const override { return "perf"; }

  void tell(Needs& needs) const override {
    needs.ability("perf");
    needs.graphics = needs.measures_frames = true;
  }

  std::optional<std::string> flaw() const override {
    const auto is_unbounded = [](const Limit& limit) {
      return limit.allowed.min == 0 && limit.allowed.max == Range().max;
    };
    return std::ranges::any_of(limits_, is_unbounded) ? std::optional<std::string>(unbounded_flaw) : std::nullopt;
  }

  Mismatches judge(Evidence& evidence) const override {
    std::vector<double> costs = evidence.frame_costs_ms();
    if (costs.empty()) throw invalid_request("perf has no frames to measure: add a wait step");
    std::ranges::sort(costs);
    Mismatches mismatches;
    for (const Limit& limit : limits_) {
      const auto rank = static_cast<std::size_t>(std::ceil(limit.share * static_cast<double>(costs.size())));
      const double cost = costs[rank - 1];
      if (cost >= limit.allowed.min && cost <= limit.allowed.max) continue;
      mismatches.push_back({"perf " + limit.name,
                            cost > limit.allowed.max ? fmt::format("at most {}", limit.allowed.max)
                                                     : fmt::format("at least {}", limit.allowed.min),
                            std::round(cost * 1000) / 1000});
    }
    return mismatches;
  }

 private:
  struct Limit {
    std::string name;
    double share;  // of the frames, that cost no more
    Range allowed;
  };

  void read_limits(Form& form) {
    for (const auto& rank : {std::pair("p50_ms", 0.5), {"p95_ms", 0.95}, {"p99_ms", 0.99}, {"max_ms", 1}}) {
      form.object(rank.first, fmt::format("What {:g}% of the frames cost at most", rank.second * 100),
                  [&](Form& bounds) {
                    const auto min = bounds.number("min", "In milliseconds", {.min = 0});
                    const auto max = bounds.number("max", "In milliseconds", {.min = min.value_or(0)});
                    bounds.refuse_if(!min && !max, "add max or min");
                    limits_.push_back({rank.first, rank.second, {min.value_or(0), max.value_or(Range().max)}});
                  });
    }
    form.refuse_if(limits_.empty(), "there is no condition: add p50_ms, p95_ms, p99_ms or max_ms");
  }

  std::vector<Limit> limits_;
};

}  // namespace

CheckType perf_check() { return check_type<PerfCheck>("perf"); }

}  // namespace modproof
