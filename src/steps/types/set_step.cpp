#include "steps/step.hpp"
#include "steps/words.hpp"

namespace modproof {
namespace {

class SetStep : public Action {
 public:
  explicit SetStep(Form& form) {
    const auto operand = form.key("set", "Paths, each with its new value",
                                  {{"type", "object"}, {"minProperties", 1}}, Form::Need::required);
    if (!operand) return;
    for (const Node& member : operand->members())
      assignments_.emplace_back(ValuePath::read(member, member.key()), member.json());
    if (operand->json() == Json::object()) operand->error("name a path and its new value");
  }

  std::string text() const override {
    Names parts;
    for (const auto& [path, value] : assignments_)
      parts.push_back(fmt::format("{} to {}", path.text, to_text(value)));
    return "Set " + join(parts);
  }

  void tell(Needs& needs, const Pack& /*pack*/) const override {
    for (const auto& assignment : assignments_) needs.value("set", assignment.first.text);
  }

  Manner manner() const override { return Manner::acts; }

  Task<Json> perform(Scene& scene, Progress& /*progress*/) const override {
    Json read_back;
    for (const auto& [path, value] : assignments_) {
      Task<Json> writing = scene.write(path, value);
      Json answer = co_await std::move(writing);
      read_back[path.text] = std::move(answer);
    }
    co_return read_back;
  }

 private:
  std::vector<std::pair<ValuePath, Json>> assignments_;
};

}  // namespace

StepType set_step() {
  return {"set", "set <path> <value>: sets a live value, and answers it read back", make_action<SetStep>,
          [](const Words& words) {
            if (words.size() == 1 && words[0].is_object()) return step_of("set", words[0]);
            expect_words(words, 2, 2);
            return Json{{"set", {{display(words[0]), words[1]}}}};
          }};
}

}  // namespace modproof
