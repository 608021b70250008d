#include "steps/step.hpp"

namespace modproof {
namespace {

class FunctionStep : public Action {
 public:
  explicit FunctionStep(Form& form)
      : name_(form.text("fn", "Runs this test function, in the game's own language or in C++")) {}

  std::string text() const override { return "Run the function " + name_; }
  // The test's own limit is the one that counts.
  double own_duration_ms(const Pack& /*pack*/) const override { return timeout_range.max * 1000; }

  void tell(Needs& needs, const Pack& /*pack*/) const override {
    needs.runs_code = true;
    needs.breaks.push_back({name_, nullptr});
  }

  bool direct(Director& director) const override { return director.run_function(name_); }

  Task<Json> perform(Scene& /*scene*/, Progress& /*progress*/) const override {
    throw invalid_request("fn is a step of a test file: in the shell, use run-test");
  }

 private:
  std::string name_;
};

}  // namespace

StepType fn_step() { return {"fn", "", make_action<FunctionStep>}; }

}  // namespace modproof
