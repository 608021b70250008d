#include "steps/step.hpp"

#include <algorithm>

#include "steps/pack_step.hpp"
#include "steps/words.hpp"

namespace modproof {

#define MODPROOF_TYPE(name) StepType name();
#include "step_types.inc"
#undef MODPROOF_TYPE

namespace {

// Never destroyed, as the host may still use them while its game ends.
const std::vector<StepType>& built_in_types() {
#define MODPROOF_TYPE(name) name(),
  static const auto* types = new std::vector<StepType>{
#include "step_types.inc"
  };
#undef MODPROOF_TYPE
  return *types;
}

Names variants_of(const std::string& verb) {
  Names variants;
  for (const StepType& type : built_in_types()) {
    if (type.verb == verb && !type.variant.empty()) variants.push_back(type.variant);
  }
  return variants;
}

Step read_keys(const StepType& type, Form& form) {
  Step step{type.verb};
  if (type.is_nested) {
    form.object(
        type.verb.c_str(), type.help.substr(type.help.find(": ") + 2),
        [&](Form& inner) { step.action = type.read(inner); }, Form::Need::required);
  } else {
    step.action = type.read(form);
  }
  step.timeout_s = form.number("timeout_s", "Its limit, in game time", timeout_range);
  return step;
}

std::optional<StepType> type_of(const Node& operand, const Pack& pack) {
  if (const StepKind* kind = find_named(pack.vocabulary.steps, operand.key())) return pack_step(*kind);
  const Names variants = variants_of(operand.key());
  const std::optional<Node> variant =
      variants.empty() ? std::nullopt : choose_key(operand, operand.key(), variants);
  for (const StepType& type : built_in_types()) {
    if (type.verb == operand.key() && type.variant == (variant ? variant->key() : "")) return type;
  }
  return std::nullopt;
}

}  // namespace

Limit Limit::of_step(double ms) {
  return {ms, fmt::format("the step's timeout_s is {:g} s of game time", ms / 1000)};
}

StepType nested_step(const std::string& verb, std::string help, decltype(StepType::read) read,
                     const std::string& first_key) {
  return {verb, std::move(help), std::move(read),
          [=](const Words& words) { return step_of(verb, object_of_words(words, first_key)); }, true};
}

StepType wait_step(const std::string& variant, decltype(StepType::read) read) {
  StepType type =
      nested_step("wait", "wait <{}> <what> [key=value...]: lets the game run until then", std::move(read), "");
  type.variant = variant;
  return type;
}

std::vector<StepType> step_types(const Pack& pack) {
  std::vector<StepType> types;
  for (const StepKind& kind : pack.vocabulary.steps) types.push_back(pack_step(kind));
  for (StepType type : built_in_types()) {
    if (!type.variant.empty()) type.help = fmt::format(fmt::runtime(type.help), join(variants_of(type.verb), "|"));
    types.push_back(std::move(type));
  }
  return types;
}

Json schema_of_steps() {
  Json all = Json::array();
  for (const StepType& type : built_in_types())
    all.push_back(Form::schema_of([&](Form& form) { read_keys(type, form); }));
  return all;
}

double Step::limit_ms(const Pack& pack) const {
  return timeout_s ? *timeout_s * 1000 : default_step_timeout_s * 1000 + action->own_duration_ms(pack);
}

Step Step::of(const Json& source, const Pack& pack) {
  return read_strictly(source, [&](const Node& node) { return read_step(node, pack); }).value();
}

std::optional<Step> read_step(const Node& node, const Pack& pack) {
  Names verbs = names_of(pack.vocabulary.steps);
  for (const StepType& type : built_in_types()) add_once(verbs, type.verb);
  const std::optional<Node> operand = choose_key(node, "step", verbs);
  const std::optional<StepType> type = operand ? type_of(*operand, pack) : std::nullopt;
  if (!type) return std::nullopt;
  Form form(node);
  Step step = read_keys(*type, form);
  step.source = to_text(node.json());
  step.offset = node.offset();
  return step;
}

Task<Json> within(Scene& scene, Task<Json> task, Limit limit, const Progress& progress) {
  for (const double end_ms = scene.now_ms() + limit.ms; !task.poll();) {
    if (scene.has_reached(end_ms)) {
      const std::string seen = progress.actual.is_null() ? "no further" : display(progress.actual);
      Mismatch mismatch{progress.check, progress.expected,
                        fmt::format("{} when it timed out ({})", seen, limit.name)};
      throw CommandError(std::move(mismatch));
    }
    co_await next_frame;
  }
  co_return task.take();
}

Task<Json> perform(Scene& scene, Step step, Limit limit) {
  scene.record().begin_step(scene.log().size());
  Progress progress{step.verb, "it to finish", nullptr};
  Task<Json> limited = within(scene, step.action->perform(scene, progress), std::move(limit), progress);
  co_return co_await std::move(limited);
}

}  // namespace modproof
