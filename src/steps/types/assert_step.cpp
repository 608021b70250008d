#include "steps/step.hpp"
#include "steps/words.hpp"

namespace modproof {
namespace {

class AssertStep : public Action {
 public:
  explicit AssertStep(Form& form) {
    const auto list =
        form.key("assert", "Judges checks at this point",
                 {{"type", "array"}, {"items", Form::reference("check")}, {"minItems", 1}}, Form::Need::required);
    if (!list) return;
    if (list->json() == Json::array()) list->error("there is no check in this list");
    checks_ = read_checks(*list);
  }

  std::string text() const override {
    Names texts;
    for (const auto& check : checks_) texts.push_back(check->text());
    return "Check " + join(texts);
  }

  void tell(Needs& needs, const Pack& /*pack*/) const override { tell_needs(checks_, needs); }
  // Only the runner has the pictures of a suite.
  bool direct(Director& director) const override { return director.judge_now(checks_); }

  Task<Json> perform(Scene& scene, Progress& /*progress*/) const override {
    Needs needs;
    tell_needs(checks_, needs);
    Names paths;
    for (const Needs::Need& need : needs.all) {
      if (need.kind == Needs::Need::Kind::value) paths.push_back(need.names.at(0));
    }
    Task<bool> fetching = scene.fetch(paths);
    co_await std::move(fetching);
    const Judgement judgement = judge(checks_, scene);
    if (!judgement.holds())
      throw CommandError(judgement.errors.empty() ? Cause::failed : Cause::invalid, judgement.describe());
    co_return true;
  }

 private:
  Checks checks_;
};

}  // namespace

StepType assert_step() {
  return {"assert", "assert <kind> <subject> [key=value...]: judges a check, or a list of them",
          make_action<AssertStep>, [](const Words& words) {
            const bool is_list = words.size() == 1 && words[0].is_array();
            return step_of("assert", is_list ? words[0] : Json::array({object_of_words(words, "")}));
          }};
}

}  // namespace modproof
