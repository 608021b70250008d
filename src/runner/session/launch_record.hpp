#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/files/folder_lock.hpp"
#include "os/process/process.hpp"

namespace modproof {

// A game that `modproof launch` left running, as the data folder notes it. Each project has one at most, in one of
// the folders launch/, launch-2/ and so on.
struct LaunchRecord {
  os::ProcessId tree;  // its keeper
  int pid = 0;
  std::string endpoint;  // empty if the test host is off
  std::string log;
  std::string program;
  std::string project;
  std::vector<std::string> addons;  // the folders that the command named
  fs::path folder;

  // Those that are not stopped. A game may have ended since.
  static std::vector<LaunchRecord> all();

  // That of the working folder or one above it, or else the only one below it.
  static std::optional<LaunchRecord> nearest();
  static std::optional<LaunchRecord> with_endpoint(const std::string& name);

  void save() const;

  // Ends the game, and removes the record and the marker.
  void stop() const;
};

// The sole right to launch from the working folder, with a folder for the record.
class LaunchSlot {
 public:
  // Throws Busy while another launch has it.
  LaunchSlot();

  const fs::path& folder() const { return folder_; }
  const std::optional<LaunchRecord>& earlier() const { return earlier_; }

 private:
  std::vector<os::FolderLock> locks_;
  fs::path folder_;
  std::optional<LaunchRecord> earlier_;
};

// Removes the file that switches the test host on for every start of this program.
void remove_marker(const fs::path& program);

// To follow "no game is running": which games other projects have, if any.
std::string other_launches();

// `given` is a path, the name `modproof-<pid>`, or empty for the launched game. Throws os::Disconnected.
std::string find_endpoint(const std::string& given);

}  // namespace modproof
