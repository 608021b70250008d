#include "steps/input.hpp"

namespace modproof {

StepType key_step() {
  const auto read = [](Form& form) { return std::make_shared<InputStep>(form, Input::Device::key); };
  return nested_step("key", "key <key> [key=value...]: presses keys", read, "press");
}

}  // namespace modproof
