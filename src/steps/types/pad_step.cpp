#include "steps/input.hpp"

namespace modproof {

StepType pad_step() {
  const auto read = [](Form& form) { return std::make_shared<InputStep>(form, Input::Device::button); };
  return nested_step("pad", "pad <button> [key=value...]: presses buttons of the pad, or moves an axis", read,
                     "press");
}

}  // namespace modproof
