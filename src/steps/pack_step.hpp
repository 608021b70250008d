#pragma once

#include "steps/step.hpp"

namespace modproof {

// A step that a pack declares and its adapter carries out. `kind` must outlive the type and its steps.
StepType pack_step(const StepKind& kind);

}  // namespace modproof
