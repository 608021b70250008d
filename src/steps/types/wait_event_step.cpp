#include "steps/step.hpp"

namespace modproof {
namespace {

class WaitForEvent : public Action {
 public:
  explicit WaitForEvent(Form& form)
      : event_(form.name_of("event", "event", "One that no earlier wait has used")),
        since_step_(form.choice("since", "With step, only what has come since the step before began",
                                {"step", "start"}) == "step") {}

  std::string text() const override { return "Wait for the event " + event_; }
  void tell(Needs& needs, const Pack& /*pack*/) const override { needs.event(event_); }
  Manner manner() const override { return event_ == quit_event ? Manner::awaits_quit : Manner::watches; }

  Task<Json> perform(Scene& scene, Progress& progress) const override {
    progress.expected = "the event " + event_;
    progress.actual = "none";
    TestRecord& record = scene.record();
    std::size_t next = since_step_ ? record.previous_step.events : record.first_unused_events[event_];
    while (true) {
      for (const auto& events = scene.events(event_); next < events.size(); ++next) {
        if (events[next].name != event_ || !record.used_events.insert(next).second) continue;
        if (!since_step_) record.first_unused_events[event_] = next + 1;
        Json found;
        found["event"] = event_;
        found["detail"] = events[next].detail;
        co_return found;
      }
      co_await next_frame;
    }
  }

 private:
  std::string event_;
  bool since_step_;
};

}  // namespace

StepType wait_event_step() { return wait_step("event", make_action<WaitForEvent>); }

}  // namespace modproof
