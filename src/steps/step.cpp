#include "steps/step.hpp"

namespace modproof {
namespace {

constexpr Range duration_range{0, 1e10};

std::optional<Step::Action> read_wait(const Node& operand) {
  const auto chosen = choose_key(operand, "wait", {"event", "log", "screen", "ms", "frames", "value"});
  if (!chosen) return std::nullopt;
  const std::string& kind = chosen->key();
  Fields fields(operand);
  fields.find(kind);
  const auto since_step = [&] {
    const auto since = fields.find("since");
    return since && since->one_of({"step", "start"}) == "step";
  };
  if (kind == "event") return WaitForEvent{chosen->text(), since_step()};
  if (kind == "log") return WaitForLog{Pattern::read(*chosen), since_step()};
  if (kind == "screen") {
    return WaitForScreen{chosen->text(), fields.number("settle_ms", duration_range).value_or(1000)};
  }
  if (kind == "ms") return WaitForTime{chosen->number(duration_range)};
  if (kind == "frames") return WaitForFrames{chosen->integer(duration_range)};
  return WaitForValue{ValueCheck::read(*chosen, operand, fields)};
}

SetStep read_set(const Node& operand) {
  SetStep step;
  for (const Node& member : operand.members()) {
    step.assignments.emplace_back(ValuePath::read(member, member.key()), member.json());
  }
  if (operand.json().is_object() && step.assignments.empty()) operand.error("name a path and its new value");
  return step;
}

SampleStep read_sample(const Node& operand) {
  Fields fields(operand);
  const auto path = fields.require("read");
  SampleStep step{path ? ValuePath::read(*path, path->text()) : ValuePath(), fields.required_text("as"),
                  fields.number("every_ms", {1, duration_range.max}).value_or(500),
                  fields.number("for_s", {0, timeout_range.max}).value_or(10) * 1000};
  if (step.for_ms / step.every_ms + 1 > max_samples) {
    operand.error("more than the limit of 1,000,000 samples: raise every_ms or lower for_s");
  }
  return step;
}

InputStep read_input(const Node& operand, bool is_keyboard) {
  InputStep step;
  step.is_keyboard = is_keyboard;
  Fields fields(operand);
  if (const auto press = fields.find("press")) step.press = press->text_or_texts();
  if (const auto then = fields.find("then")) step.then = then->text_or_texts();
  if (const auto axis = is_keyboard ? std::nullopt : fields.find("axis")) {
    step.axis = axis->json().is_number() ? std::to_string(axis->integer()) : axis->text();
    if (const auto value = fields.require("value")) step.value = value->number({-1, 1});
  }
  if (const auto release = fields.find("release"); release && release->json().is_boolean()) {
    step.release_all = release->boolean();
    step.keep_held = !step.release_all;
  } else if (release) {
    step.release = release->text_or_texts();
  }
  step.ms = fields.number("ms", duration_range).value_or(step.ms);
  step.settle_ms = fields.number("settle_ms", duration_range).value_or(step.settle_ms);
  step.retry = fields.integer("retry", {0, 1000}).value_or(step.retry);
  step.retry_after_ms = fields.number("retry_after_ms", duration_range).value_or(step.retry_after_ms);
  const bool presses = !step.press.empty() || !step.axis.empty();
  if (!operand.json().is_object() || fields.has_unknown()) return step;
  if (!presses && (!step.then.empty() || (!step.release_all && step.release.empty()))) {
    operand.error(is_keyboard ? "add press or release" : "add press, axis or release");
  }
  if (step.keep_held && step.retry > 0) operand.error("what stays held cannot be pressed again: remove retry");
  return step;
}

CommandStep read_command(const Node& operand, Fields& fields) {
  CommandStep step{operand.text(), {}, fields.text("as")};
  for (const Node& argument : fields.items("args")) step.args.push_back(argument.json());
  return step;
}

std::optional<Step::Action> read_action(const Node& operand, Fields& fields, const Pack& pack) {
  const std::string& verb = operand.key();
  if (verb == "wait") return read_wait(operand);
  if (verb == "read") return ReadStep{ValuePath::read(operand, operand.text()), fields.required_text("as")};
  if (verb == "set") return read_set(operand);
  if (verb == "sample") return read_sample(operand);
  if (verb == "pad" || verb == "key") return read_input(operand, verb == "key");
  if (verb == "capture") return CaptureStep{fields.text("name", operand.text())};
  if (verb == "command") return read_command(operand, fields);
  if (verb == "assert") {
    if (operand.json() == Json::array()) operand.error("there is no check in this list");
    return AssertStep{read_checks(operand)};
  }
  const StepKind* kind = find_named(pack.vocabulary.steps, verb);
  return PackStep{kind, kind->operand.read(operand)};
}

}  // namespace

double Step::own_duration_ms(const Pack& pack) const {
  if (const auto* wait = std::get_if<WaitForTime>(&action)) return wait->ms;
  if (const auto* wait = std::get_if<WaitForFrames>(&action)) return pack.timing.to_ms(wait->frames);
  if (const auto* wait = std::get_if<WaitForScreen>(&action)) return wait->settle_ms;
  if (const auto* sample = std::get_if<SampleStep>(&action)) return sample->for_ms;
  if (const auto* input = std::get_if<InputStep>(&action)) {
    const double once =
        (input->ms + InputStep::pause_after_release_ms) * static_cast<double>(1 + input->then.size());
    return input->settle_ms + once + static_cast<double>(input->retry) * once +
           (input->retry > 0 ? static_cast<double>(input->retry + 1) * input->retry_after_ms : 0);
  }
  return 0;
}

double Step::limit_ms(const Pack& pack) const {
  return timeout_s ? *timeout_s * 1000 : default_step_timeout_s * 1000 + own_duration_ms(pack);
}

std::string step_limit_name(double limit_ms) {
  return fmt::format("the step's timeout_s is {:g} s of game time", limit_ms / 1000);
}

std::optional<Step> read_step(const Node& node, const Pack& pack) {
  Names verbs{"wait", "read", "set", "sample", "pad", "key", "capture", "assert", "command"};
  for (const StepKind& kind : pack.vocabulary.steps) verbs.push_back(kind.name);
  const std::optional<Node> operand = choose_key(node, "step", verbs);
  if (!operand) return std::nullopt;
  Fields fields(node);
  fields.find(operand->key());
  const auto timeout_s = fields.number("timeout_s", timeout_range);
  auto action = read_action(*operand, fields, pack);
  if (!action) return std::nullopt;
  return Step{operand->key(), std::move(*action), timeout_s, to_text(node.json())};
}

}  // namespace modproof
