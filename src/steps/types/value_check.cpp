#include "steps/check.hpp"
#include "steps/condition.hpp"

namespace modproof {
namespace {

class ValueCheck : public Check {
 public:
  explicit ValueCheck(Form& form) : conditions_(form) {}

  std::string text() const override { return "value " + conditions_.subject; }
  void tell(Needs& needs) const override { conditions_.tell(needs); }
  std::optional<std::string> flaw() const override { return conditions_.flaw(); }

  Mismatches judge(Evidence& evidence) const override {
    const auto mismatch = conditions_.judge(evidence);
    return mismatch ? Mismatches{*mismatch} : Mismatches();
  }

 private:
  ValueConditions conditions_;
};

}  // namespace

CheckType value_check() { return check_type<ValueCheck>("value"); }

}  // namespace modproof
