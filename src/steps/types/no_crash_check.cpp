#include "steps/check.hpp"

namespace modproof {
namespace {

class NoCrashCheck : public Check {
 public:
  explicit NoCrashCheck(Form& form) {
    const auto node =
        form.key("no_crash", "The game and its mods keep running", {{"const", true}}, Form::Need::required);
    if (node && node->json() != true) node->error("no_crash takes only true; for a known crash, use expect_fail");
  }

  std::string text() const override { return "no_crash"; }

  Mismatches judge(Evidence& evidence) const override {
    const Names faults = evidence.faults();
    return faults.empty() ? Mismatches() : Mismatches{{text(), "every mod to run", faults.front()}};
  }
};

}  // namespace

CheckType no_crash_check() { return check_type<NoCrashCheck>("no_crash"); }

}  // namespace modproof
