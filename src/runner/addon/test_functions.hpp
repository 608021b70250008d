// The tests that an addon has in code, found without running it.
#pragma once

#include "runner/addon/addon.hpp"

namespace modproof {

struct TestFunction {
  std::string name;
  bool uses_graphics;  // as something in its file does
};

std::vector<TestFunction> find_test_functions(const Addon& addon, const Pack& pack);

}  // namespace modproof
