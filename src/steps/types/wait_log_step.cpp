#include "steps/count.hpp"
#include "steps/step.hpp"

namespace modproof {
namespace {

class WaitForLog : public Action {
 public:
  explicit WaitForLog(Form& form)
      : pattern_(form.pattern("log", "A regex for a line that no earlier wait has used")),
        since_step_(form.choice("since", "With step, only what has come since the step before began",
                                {"step", "start"}) == "step") {}

  std::string text() const override { return "Wait for " + wanted(); }

  void tell(Needs& needs, const Pack& /*pack*/) const override {
    needs.ability("log");
    if (auto flaw = flaw_of(pattern_, Count())) needs.flaws.push_back(std::move(*flaw));
  }

  Task<Json> perform(Scene& scene, Progress& progress) const override {
    progress.expected = wanted();
    progress.actual = "none";
    const auto since = since_step_ ? std::optional(scene.record().previous_step.log) : std::nullopt;
    std::optional<std::string> found;
    while (!(found = scene.record().lines.take(scene.log(), pattern_, since))) co_await next_frame;
    co_return *found;
  }

 private:
  std::string wanted() const { return fmt::format("a log line that matches /{}/", pattern_.source()); }

  Pattern pattern_;
  bool since_step_;
};

}  // namespace

StepType wait_log_step() { return wait_step("log", make_action<WaitForLog>); }

}  // namespace modproof
