#include "steps/count.hpp"

namespace modproof {
namespace {

class LogCheck : public Check {
 public:
  explicit LogCheck(Form& form)
      : pattern_(form.pattern("log", "Counts the lines that match this regex")), count_(form) {}

  std::string text() const override { return fmt::format("log /{}/", pattern_.source()); }
  void tell(Needs& needs) const override { needs.ability("log"); }
  std::optional<std::string> flaw() const override { return flaw_of(pattern_, count_); }
  Mismatches judge(Evidence& evidence) const override {
    return count_.judge(text(), evidence.count_lines(pattern_));
  }

 private:
  Pattern pattern_;
  Count count_;
};

}  // namespace

CheckType log_check() { return check_type<LogCheck>("log"); }

}  // namespace modproof
