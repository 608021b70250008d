#pragma once

#include "cli/common_flags.hpp"

namespace modproof::cli {

struct LaunchFlags {
  SessionFlags session;
  bool test_host = false;
  std::string wait_for;
  double timeout_s = 120;
  bool json = false;
};

struct StopOptions {
  std::string endpoint;
  GameChoice game;
};

// These print what they have done, and return the exit code.
int launch(const LaunchFlags& options);
int stop(const StopOptions& options);

}  // namespace modproof::cli
