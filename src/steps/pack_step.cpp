#include "steps/pack_step.hpp"

#include "steps/words.hpp"

namespace modproof {
namespace {

class PackStep : public Action {
 public:
  PackStep(const StepKind& kind, Form& form) : kind_(kind) {
    if (const auto operand = form.key(kind.name.c_str(), kind.help, {})) operand_ = kind.operand.read(*operand);
  }

  std::string text() const override { return fmt::format("{} {}", kind_.name, display(operand_)); }
  void tell(Needs& needs, const Pack& pack) const override {
    needs.rows(kind_.name, pack.needs_of(kind_.operand, operand_));
  }
  Manner manner() const override { return Manner::acts; }

  Task<Json> perform(Scene& scene, Progress& /*progress*/) const override {
    scene.require_rows(kind_.name, scene.pack().needs_of(kind_.operand, operand_));
    return scene.pack_step(kind_, operand_);
  }

 private:
  const StepKind& kind_;
  Json operand_;
};

Json operand_of_words(const Parameter& operand, const Words& words) {
  if (operand.type == Parameter::Type::object) return object_of_words(words, "");
  if (words.empty() && operand.values.size() == 1) return operand.values[0];
  expect_words(words, 1, 1);
  return words[0];
}

}  // namespace

StepType pack_step(const StepKind& kind) {
  return {kind.name, kind.help.empty() ? kind.name : kind.help,
          [&kind](Form& form) { return std::make_shared<PackStep>(kind, form); },
          [&kind](const Words& words) { return step_of(kind.name, operand_of_words(kind.operand, words)); }};
}

}  // namespace modproof
