#include "steps/pack_step.hpp"

#include "steps/words.hpp"

namespace modproof {
namespace {

class PackStep : public Action {
 public:
  PackStep(const StepKind& kind, Form& form) : kind_(kind) {
    if (const auto operand = form.key(kind.name.c_str(), kind.help, {})) operand_ = kind.operand.read(*operand);
    for (const Parameter& key : kind.keys) {
      if (const auto given = form.key(key.name.c_str(), "", {})) keys_[key.name] = key.read(*given);
    }
  }

  std::string text() const override {
    std::string text = fmt::format("{} {}", kind_.name, display(operand_));
    for (const auto& [name, value] : keys_.items())
      text += value == true ? ", " + name : fmt::format(", {} {}", name, display(value));
    return text;
  }
  void tell(Needs& needs, const Pack& pack) const override {
    needs.rows(kind_.name, pack.needs_of(kind_.operand, operand_));
  }
  Manner manner() const override { return Manner::acts; }

  Task<Json> perform(Scene& scene, Progress& /*progress*/) const override {
    scene.require_rows(kind_.name, scene.pack().needs_of(kind_.operand, operand_));
    return scene.pack_step(kind_, operand_, keys_);
  }

 private:
  const StepKind& kind_;
  Json operand_;
  Json keys_ = Json::object();
};

Json operand_of_words(const Parameter& operand, const Words& words) {
  if (operand.type == Parameter::Type::object) return object_of_words(words, operand.short_key);
  if (operand.type == Parameter::Type::any && !words.empty() && is_assignment(words[0]))
    return object_of_words(words, "");
  if (words.empty() && operand.values.size() == 1) return operand.values[0];
  expect_words(words, 1, 1);
  return words[0];
}

Json step_of_words(const StepKind& kind, Words words) {
  Json keys = Json::object();
  const auto is_key = [&](const Json& word) {
    return is_assignment(word) &&
           find_named(kind.keys, display(word).substr(0, display(word).find('='))) != nullptr;
  };
  for (; words.size() > 1 && is_key(words.back()); words.pop_back())
    keys = with_assignments(keys, words, words.size() - 1);
  Json step = step_of(kind.name, operand_of_words(kind.operand, words));
  step.update(keys);
  return step;
}

}  // namespace

StepType pack_step(const StepKind& kind) {
  return {kind.name, kind.help.empty() ? kind.name : kind.help,
          [&kind](Form& form) { return std::make_shared<PackStep>(kind, form); },
          [&kind](const Words& words) { return step_of_words(kind, words); }};
}

}  // namespace modproof
