#pragma once

#include <optional>
#include <string>

#include "os/process.hpp"

namespace modproof {

// The game that `modproof launch` left running, as the data folder notes it.
struct LaunchRecord {
  os::ProcessId tree;  // its keeper
  int pid = 0;
  std::string endpoint;  // empty if the test host is off
  std::string log;
  std::string program;

  static fs::path folder();

  // Nothing if there was no launch, or it was stopped. The game may have ended since.
  static std::optional<LaunchRecord> load();
  void save() const;

  // Ends the game, and removes the record and the marker.
  void stop() const;

  bool has_endpoint(const std::string& name) const;
};

// Removes the file that switches the test host on for every start of this program.
void remove_marker(const fs::path& program);

// `given` is a path, the name `modproof-<pid>`, or empty for the launched game. Throws os::Disconnected.
std::string find_endpoint(const std::string& given);

}  // namespace modproof
