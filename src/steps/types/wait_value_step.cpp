#include "steps/condition.hpp"
#include "steps/step.hpp"

namespace modproof {
namespace {

class WaitForValue : public Action {
 public:
  explicit WaitForValue(Form& form) : conditions_(form) {}

  std::string text() const override { return "Wait for the value " + conditions_.subject; }

  void tell(Needs& needs, const Pack& /*pack*/) const override {
    if (auto flaw = conditions_.flaw()) needs.flaws.push_back(std::move(*flaw));
    conditions_.tell(needs);
  }

  Task<Json> perform(Scene& scene, Progress& progress) const override {
    progress.check = "wait for " + conditions_.subject;
    progress.expected = "a value";
    for (const Names paths = conditions_.names();;) {
      Task<bool> fetching = scene.fetch(paths);
      const bool has_waited = co_await std::move(fetching);
      if (holds(scene, progress)) break;
      if (!has_waited) co_await next_frame;
    }
    co_return scene.lookup(conditions_.subject);
  }

 private:
  bool holds(Scene& scene, Progress& progress) const {
    try {
      std::optional<Mismatch> mismatch = conditions_.judge(scene);
      if (!mismatch) return true;
      progress.expected = std::move(mismatch->expected);
      progress.actual = std::move(mismatch->actual);
    } catch (const CommandError& error) {
      if (error.cause != Cause::absent) throw;
      progress.actual = fmt::format("none ({})", error.what());
    }
    return false;
  }

  ValueConditions conditions_;
};

}  // namespace

StepType wait_value_step() { return wait_step("value", make_action<WaitForValue>); }

}  // namespace modproof
