#pragma once

#include "host/hooks/input.hpp"

namespace modproof::host::hooks {

void move_pad_control(const Control& control, double value);

}  // namespace modproof::host::hooks
