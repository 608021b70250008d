#pragma once

#include <array>

#include "os/code/fault.hpp"
#include "os/handle_windows.hpp"

namespace modproof::os {

struct Stack {
  std::array<DWORD64, 64> frames{};
  std::size_t depth = 0;

  // Of a thread that stands still at `machine`. It allocates nothing, as the heap may be what is broken.
  void take(CONTEXT machine);
  // A Linux runner cannot read the symbols of a Windows program, so the process names its own places.
  Places places() const;
};

}  // namespace modproof::os
