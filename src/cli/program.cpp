#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "os/system.hpp"
#include "runner/guard/game_lock.hpp"
#include "runner/report/run_folder.hpp"

namespace modproof::cli {

namespace {

// Before the flags are read, so that no verdict of an earlier run outlasts a refusal or a kill.
void withdraw_earlier_report(const Names& arguments) {
  const auto verb = std::ranges::find_if(arguments, [](const std::string& word) { return word != "test"; });
  if (verb == arguments.end() || (*verb != "run" && *verb != "merge")) return;
  std::string out;
  for (auto word = verb; word != arguments.end(); ++word) {
    if (*word == "--help" || *word == "-h") return;
    if (*word == "--out" && word + 1 != arguments.end()) out = word[1];
    if (word->starts_with("--out=")) out = word->substr(word->find('=') + 1);
  }
  std::error_code unreadable;
  const auto names_it = [&](const std::string& word) { return fs::equivalent(word, out, unreadable); };
  // What is to be merged is no earlier result.
  const bool is_input =
      *verb == "merge" && std::ranges::count_if(arguments, names_it) > std::ranges::count(arguments, "--out");
  try {
    if (!is_input && fs::exists(fs::path(out) / "report.json", unreadable) && !out.empty())
      write_refusal({.errors = {"the command was refused or ended before it had planned its tests"}}, out);
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the verb will say so
  }
}

}  // namespace

int run_program(const std::vector<std::string>& arguments) {
  os::catch_interrupts();
  try {
    withdraw_earlier_report(arguments);
    clear_up(tell_user);
    const int code = Flags::dispatch(arguments, [](Flags program) {
      for (const auto add :
           {add_init,  add_deps,      add_run,   add_plan,   add_explore, add_compare,   add_bisect,
            add_merge, add_doctor,    add_shell, add_launch, add_send,    add_smoke,     add_fixture,
            add_saves, add_overnight, add_game,  add_mcp,    add_schema,  add_completion}) {
        add(program);
      }
    });
    require_printed();
    return code;
  } catch (const Interrupted&) {
    return exit_interrupted;
  } catch (const Busy& busy) {
    print_error(busy);
    return exit_busy;
  } catch (const std::exception& error) {
    if (os::interrupted()) return exit_interrupted;
    print_error(error);
    return exit_error;
  }
}

}  // namespace modproof::cli
