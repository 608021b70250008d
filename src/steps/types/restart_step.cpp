#include "steps/step.hpp"

namespace modproof {
namespace {

class RestartStep : public Action {
 public:
  explicit RestartStep(Form& form) {
    const auto keys = [](Form& change) {
      change.key("addons", "In the place of those so far", Form::reference("addons"));
      change.key("settings", "Laid over those so far", Form::reference("settings"));
    };
    const auto operand =
        form.key("restart", "Shuts the game down as a player would, and starts it again on the same saves",
                 {{"anyOf", Json::array({{{"const", true}}, Form::schema_of(keys)})}}, Form::Need::required);
    if (!operand || operand->json() == true) return;
    if (!operand->json().is_object()) {
      operand->expected("true, or an object with addons or settings");
      return;
    }
    Form change(*operand);
    keys(change);
    change_ = operand->json();
  }

  std::string text() const override {
    return change_.empty() ? "Restart the game" : "Restart the game with " + to_text(change_);
  }
  Manner manner() const override { return Manner::restarts; }
  void tell(Needs& needs, const Pack& /*pack*/) const override { needs.breaks.push_back({"", change_}); }
  bool direct(Director& director) const override { return director.restart(!change_.empty()); }

  Task<Json> perform(Scene& /*scene*/, Progress& /*progress*/) const override {
    throw invalid_request(
        "restart is a step of a test file, as no code in the game outlives it: in Lua, give modproof.test a second "
        "function, which runs after the restart");
  }

 private:
  Json change_;
};

}  // namespace

StepType restart_step() { return {"restart", "", make_action<RestartStep>}; }

}  // namespace modproof
