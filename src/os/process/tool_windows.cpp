#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "os/process/process_windows.hpp"
#include "os/process/tool.hpp"
#include "os/system.hpp"

namespace modproof::os {

ToolResult run_tool(const std::vector<std::string>& command, const std::vector<std::string>& withheld) {
  // By its name alone, Windows would look in the working folder first, which is the mod's.
  std::vector<std::string> words = command;
  for (const fs::path& folder : program_folders()) {
    const fs::path file = folder / (command[0] + ".exe");
    if (words[0] == command[0] && folder.is_absolute() && is_program(file)) words[0] = file.string();
  }
  if (words[0] == command[0]) throw Error("this takes {0}, which is not on your PATH: install {0}", command[0]);
  for (const std::string& name : withheld) SetEnvironmentVariableW(wide(name).c_str(), nullptr);

  const PrivateFolder scratch;
  const Handle input = open_file(scratch.path() / "input", GENERIC_READ, OPEN_ALWAYS);
  const Handle output = open_for_appending(scratch.path() / "output");
  const Handle errors = open_for_appending(scratch.path() / "errors");
  const Child child = spawn(words, fs::current_path(), {input.get(), output.get(), errors.get(), {}});
  while (!child.process.is_signalled(20)) {
    if (interrupted()) TerminateProcess(child.process.get(), 1);
  }
  heed_interrupt();
  DWORD code = 1;
  GetExitCodeProcess(child.process.get(), &code);
  return {code == 0, read_file(scratch.path() / "output"), read_file(scratch.path() / "errors")};
}

}  // namespace modproof::os
