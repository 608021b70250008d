#include "steps/count.hpp"

namespace modproof {
namespace {

class EventCheck : public Check {
 public:
  explicit EventCheck(Form& form) : event_(form.name_of("event", "event", "Counts this event")), count_(form) {}

  std::string text() const override { return "event " + event_; }
  void tell(Needs& needs) const override { needs.event(event_); }
  std::optional<std::string> flaw() const override { return count_.flaw(); }
  Mismatches judge(Evidence& evidence) const override {
    return count_.judge(text(), evidence.count_events(event_));
  }

 private:
  std::string event_;
  Count count_;
};

}  // namespace

CheckType event_check() { return check_type<EventCheck>("event"); }

}  // namespace modproof
