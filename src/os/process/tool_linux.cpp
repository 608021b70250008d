#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

#include "os/descriptor_linux.hpp"
#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "os/process/tool.hpp"
#include "os/system.hpp"

namespace modproof::os {

ToolResult run_tool(const std::vector<std::string>& command, const std::vector<std::string>& withheld) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  std::vector<char*> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::ranges::count(withheld, std::string(*entry, std::strcspn(*entry, "="))) == 0)
      variables.push_back(*entry);
  }
  variables.push_back(nullptr);

  const PrivateFolder scratch;
  const fs::path output = scratch.path() / "output";
  const fs::path errors = scratch.path() / "errors";
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, errors.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int problem = posix_spawnp(&child, words[0], &streams, nullptr, words.data(), variables.data());
  posix_spawn_file_actions_destroy(&streams);
  if (problem != 0)
    throw Error("this takes {0}, which cannot be run ({1}): install {0}", command[0], std::strerror(problem));

  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (interrupted()) kill(child, SIGTERM);
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  heed_interrupt();
  return {WIFEXITED(status) && WEXITSTATUS(status) == 0, read_file(output), read_file(errors)};
}

}  // namespace modproof::os
