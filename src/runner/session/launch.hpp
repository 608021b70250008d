#pragma once

#include "os/process/process.hpp"
#include "runner/sandbox/sandbox.hpp"

namespace modproof {

constexpr const char* packets_name = "telemetry.pcap";

enum class Purpose : std::uint8_t {
  tests,    // in lockstep; the runner takes it to its environment
  shell,    // runs freely, with the test libraries
  scripts,  // runs freely
  play,     // runs freely, with the test host off
};

// One process of the game.
struct Instance {
  const GameSetup& setup;
  const StartSpec& spec;
  const Sandbox& sandbox;
  const fs::path& output;
  Purpose purpose;
  bool is_restart = false;
  std::int64_t clock_ns = 0;  // where the one before has left the virtual clock
};

// Also leaves in the sandbox what the host and the keeper need to know.
os::Launch describe_launch(const Instance& instance);

}  // namespace modproof
