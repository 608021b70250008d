#include "cli/shell/shell.hpp"

#include <iostream>

#include "cli/shell/shell_line.hpp"
#include "cli/shell/table.hpp"
#include "cli/terminal.hpp"
#include "os/files/files.hpp"
#include "os/prompt.hpp"
#include "os/system.hpp"

namespace modproof::cli {

bool Shell::run() {
  const bool is_script = !os::is_terminal(stdin);
  is_script ? run_script() : converse();
  os::heed_interrupt();
  return !is_script || !has_failed_;
}

void Shell::converse() {
  if (!fs::exists(os::data_folder())) os::make_closed_folder(os::data_folder());
  os::Prompt prompt(os::data_folder() / "shell-history", [this](const std::string& before) {
    try {
      return complete_shell_line(client_, before);
    } catch (const std::exception&) {
      return Names();  // the next command will say what became of the game
    }
  });
  print("Type help for the commands, and quit to leave.");
  while (const auto line = prompt.read_line()) {
    if (!execute(*line)) break;
  }
}

void Shell::run_script() {
  std::size_t number = 0;
  for (std::string line; std::getline(std::cin, line);) {
    if (number == 0 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    place_ = fmt::format("line {}: ", ++number);
    if (!execute(line)) break;
  }
}

bool Shell::execute(const std::string& line) {
  try {
    const Request request = read_shell_line(line);
    if (request.command == "quit" || request.command == "exit") return false;
    if (request.command == "help") print_help(request.args);
    if (request.command == "help" || request.command.empty()) return true;
    const Reply reply = executor_ ? Reply{true, executor_(request)} : client_.send_and_follow(request);
    if (!reply.ok) throw Error(reply.error);
    print(lay_out(reply.result));
  } catch (const os::Disconnected&) {
    throw;
  } catch (const Error& error) {
    has_failed_ = true;
    print_aside(fmt::format("{}error: {}", place_, error.what()));
  }
  return true;
}

void Shell::print_help(const std::vector<Json>& topics) {
  const Json commands = client_.send("list-commands").result;
  for (const Json& command : commands) {
    if (topics.empty() || command["name"] == topics[0])
      print("  " + display(command["help"] == "" ? command["name"] : command["help"]));
  }
  if (topics.empty())
    print("  as <id> call ...: calls as that instance\n  { ... }: a step, as a test file has it\n  quit");
}

}  // namespace modproof::cli
