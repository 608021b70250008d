#pragma once

#include <functional>
#include <string>

#include "runner/session/client.hpp"

namespace modproof {

struct SmokeCheck {
  std::string name;
  bool passed;
  std::string detail;
};

// Tries the built-in commands on whatever the running game offers. It changes nothing: a value is only ever set
// to what it is, and a function is called only with the arguments that its pack gives as harmless.
void run_smoke_checks(Client& client, const std::function<void(const SmokeCheck&)>& report);

}  // namespace modproof
