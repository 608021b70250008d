// How a Windows game is to be started. The runner, on either system, leaves this in the sandbox for the keeper or
// the relay, and for the proxy library.
#pragma once

#include <cstdint>

#include "os/process/process.hpp"

namespace modproof::os {

struct WindowsStart {
  std::string job;  // the name of the job object
  std::string log;
  std::string folder;
  std::string host;      // empty for none
  std::string follower;  // the proxy library, for the processes that the first one starts; empty likewise
  std::string program;
  std::string ends_other_copies;  // not empty if so
  std::string announcement;
  // With a launcher, `command` only asks for the game, and this file will end with the game's process id.
  std::string arrival;
  std::vector<std::string> command;
  std::vector<std::string> variables;  // NAME=VALUE; an empty value unsets
  std::vector<std::string> launcher_variables;

  static void write(const Launch& launch, const std::map<std::string, std::string>& variables,
                    const fs::path& tools);
  static WindowsStart read(const fs::path& scratch);
};

// Beside the proxy library: the path of the sandbox.
constexpr const char* proxy_note = "modproof.sandbox";
// A folder of the sandbox that the game's processes may write to.
constexpr const char* notes_folder = "notes";
// In that: the process id of the launcher, which may be the game's own program.
constexpr const char* asker_file = "asker";

// In that too: there has been a second copy of the game.
constexpr const char* second_copy_file = "second-copy";

// A line of the log that begins so tells how the game has tried to leave the test.
constexpr std::string_view escape_line = "[modproof] stopped: ";

// The code of a process that an exception has ended, or that was killed, gives the signal that Linux has for it.
Exit decode_exit_code(std::uint32_t code);
constexpr std::uint32_t aborted_code = 0x40000015;
constexpr std::uint32_t killed_code = 0xffffffff;

// The folders that Windows programs expect in a home.
void furnish_windows_home(const fs::path& home);

}  // namespace modproof::os
