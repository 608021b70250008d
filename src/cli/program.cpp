#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "os/system.hpp"
#include "runner/guard/game_lock.hpp"

namespace modproof::cli {

int run_program(const std::vector<std::string>& arguments) {
  os::catch_interrupts();
  try {
    clear_up(tell_user);
    const int code = Flags::dispatch(arguments, [](Flags program) {
      for (const auto add :
           {add_init, add_run, add_plan, add_merge, add_doctor, add_shell, add_launch, add_send, add_smoke,
            add_fixture, add_saves, add_overnight, add_game, add_mcp, add_schema, add_completion}) {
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
