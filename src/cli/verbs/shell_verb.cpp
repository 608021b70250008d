
#include "cli/common_flags.hpp"
#include "cli/shell/recorder.hpp"
#include "cli/shell/shell.hpp"
#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "os/files/files.hpp"
#include "os/system.hpp"
#include "runner/fixture/kept_saves.hpp"
#include "runner/report/run_folder.hpp"
#include "runner/sandbox/saves_record.hpp"

namespace modproof::cli {
namespace {

constexpr double start_timeout_ms = 120'000;

struct ShellOptions {
  SessionFlags session;
  std::string record;
};

int drive(Stage& game) {
  const double deadline_ms = os::waking_ms() + start_timeout_ms;
  const std::string log = (game.output() / internal::log_name).string();
  try {
    game.await_ready(deadline_ms);
    const std::string endpoint = game.await_endpoint(deadline_ms);
    print_aside(fmt::format("The game is running in a sandbox.\nendpoint: {}\nlog: {}", endpoint, log));
    for (const std::string& note : game.missing_guards()) print_aside("note: " + note);
    const auto warn = [&] {
      const Names troubles = game.troubles();
      for (const std::string& trouble : troubles) print_aside("warning: " + trouble);
      return !troubles.empty();
    };
    if (!os::is_terminal(stdin)) {
      const bool has_worked = Shell(endpoint).run();
      return warn() || !has_worked ? exit_failed : 0;
    }
    warn();
    Shell(endpoint).run();
    return 0;
  } catch (const NotReady& error) {
    throw Error("{}; see {}", error.what(), log);
  } catch (const os::Disconnected&) {
    const auto exit = game.tree().wait_for_exit(5000);
    print_aside(fmt::format("modproof: {}; see {}", game.describe_end(exit, "", {0, game.log().size()}), log));
    return exit_failed;
  } catch (const Interrupted&) {
    return exit_interrupted;
  }
}

int hold_session(const Session& session, const ShellOptions& options) {
  const fs::path folder = make_results_folder({session.setup.pack});
  if (!options.record.empty())
    return record_session(session, options.session, options.record, batch_folder(folder, 1));
  Stage game(session.setup, session.spec, batch_folder(folder, 1), Purpose::shell);
  const int exit_code = drive(game);

  const KeptSaves kept{game.output() / "saves" / "1",
                       "shell",
                       "shell",
                       0,
                       session.spec.environment.label(),
                       session.setup.game.program.string(),
                       session.setup.game.bindings.version(),
                       session.spec.addon_versions()};
  const os::Uninterrupted to_the_end;
  SavesRecord record(game.sandbox(), session.setup.pack, session.spec.fixture.get());
  record.keep_whole(kept);
  if (const auto note = record.note()) print_aside("note: " + *note);
  remember_run(folder, nullptr);
  print(
      fmt::format("To keep what was saved as a fixture: modproof fixture capture NAME --run {}", folder.string()));
  return exit_code;
}

int open_shell(const ShellOptions& options) {
  Session session(options.session);
  session.take_lock("shell", options.session.patience);
  const int exit_code = hold_session(session, options);
  if (const auto news = finish_journal(session.lock.get(), session.setup.pack)) tell_user(*news);
  return exit_code;
}

}  // namespace

void add_shell(Flags program) {
  const Flags verb =
      program.verb("shell", "Starts the game in a sandbox, with a prompt; or runs a script from standard input");
  ShellOptions& options = options_for(verb, open_shell);
  options.session.add_to(verb);
  verb.text("--record", "FILE", options.record,
            "Writes what you do as a test, with the values that you read as its checks");
}

}  // namespace modproof::cli
