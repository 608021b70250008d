#include "cli/verbs/launch_verb.hpp"

#include "cli/terminal.hpp"
#include "cli/verbs.hpp"
#include "os/system.hpp"
#include "runner/guard/project.hpp"
#include "runner/session/launch_record.hpp"

namespace modproof::cli {
int launch(const LaunchFlags& options, std::unique_ptr<LaunchedGame>* holder) {
  const double deadline_ms = os::waking_ms() + options.timeout_s * 1000;
  auto launched = std::make_unique<LaunchedGame>(options.session);
  Session& session = launched->session;
  session.spec.is_paused = options.paused && session.setup.pack.timing.has_virtual_clock;
  if (options.paused && holder == nullptr && !session.spec.is_paused)
    throw Error("--paused: this game is on the real clock, which would run on");
  if (options.paused && (!options.test_host || !options.wait_for.empty()))
    throw Error("--paused needs --test-host, and no --wait-for: only a command lets its time pass");
  const Pattern awaited(options.wait_for);
  if (!options.test_host && session.setup.pack.foreign_host) {
    throw Error("only its test host tells when this game is ready: pass --test-host, or start it as you always do");
  }
  const LaunchSlot slot;
  Names addons;
  for (const std::string& addon : options.session.addons) addons.push_back(os::normal_path(addon).string());
  if (const auto& earlier = slot.earlier()) {
    const bool is_others = !addons.empty() && !earlier->addons.empty() &&
                           std::ranges::find_first_of(addons, earlier->addons) == addons.end();
    if (is_others && os::is_running(earlier->tree)) {
      throw Busy(
          "process {} was launched from this folder for {}: stop it first, or launch from each addon's own folder",
          earlier->pid, join(earlier->addons));
    }
    if (os::is_running(earlier->tree))
      tell_user(fmt::format("ending process {}, which was launched from this folder before", earlier->pid));
    earlier->stop();
  }
  session.take_lock("launch", options.session.patience);
  if (!options.test_host) remove_marker(session.setup.game.program);

  Stage& game = launched->stage.emplace(session.setup, session.spec, slot.folder() / "output",
                                        options.test_host ? Purpose::scripts : Purpose::play);
  LaunchRecord& record = launched->record = {.tree = game.tree().keeper(),
                                             .log = (game.output() / internal::log_name).string(),
                                             .program = session.setup.game.program.string(),
                                             .project = this_project(),
                                             .addons = addons,
                                             .folder = slot.folder()};
  try {
    game.await_ready(deadline_ms);
    game.await_line(awaited, deadline_ms);
    if (options.test_host) record.endpoint = game.await_endpoint(deadline_ms);
  } catch (const NotReady& error) {
    print_aside(fmt::format("modproof: {}; see {}", error.what(), (game.output() / internal::log_name).string()));
    return exit_failed;
  }
  // In this order, no kill leaves a game that `stop` does not know of.
  record.pid = game.tree().process_id();
  record.save();
  if (holder != nullptr) {
    *holder = std::move(launched);
  } else {
    if (session.lock) session.lock->pass_to(record.tree);
    game.detach();
  }
  for (const std::string& note : game.missing_guards()) print_aside("note: " + note);
  for (const std::string& trouble : game.troubles()) print_aside("warning: " + trouble);

  if (options.json) {
    print_json({{"pid", record.pid},
                {"endpoint", options.test_host ? Json(record.endpoint) : Json()},
                {"log", record.log},
                {"saves", game.sandbox().saves().string()}});
    return 0;
  }
  print(fmt::format("{} is running as process {}, with the test host {}", session.setup.pack.name, record.pid,
                    options.test_host ? "on" : "off"));
  if (options.test_host) print("endpoint: " + record.endpoint);
  print("log: " + record.log);
  return 0;
}

int stop(const StopOptions& options) {
  const std::optional<LaunchRecord> record =
      options.endpoint.empty() ? LaunchRecord::nearest() : LaunchRecord::with_endpoint(options.endpoint);
  if (!options.endpoint.empty() && !record) {
    throw Error("{} is not the endpoint of a game that `modproof launch` started, so it is left alone",
                options.endpoint);
  }
  const bool was_running = record && os::is_running(record->tree);
  if (record) record->stop();
  clear_up(tell_user);
  if (!options.game.game.empty() || !options.game.game_dir.empty()) {
    remove_marker(
        Installation::require(Workspace::with_addons({}, options.game)->pack, options.game.game_dir).program);
  }
  print(was_running ? fmt::format("stopped process {}", record->pid)
                    : "no launched game is running" + other_launches());
  return 0;
}

void add_launch(Flags program) {
  const Flags verb = program.verb("launch", "Starts the game in a sandbox, and leaves it running");
  LaunchFlags& options = options_for(verb, +[](const LaunchFlags& flags) { return launch(flags, nullptr); });
  options.session.add_to(verb);
  verb.flag("--test-host", options.test_host, "Serves commands");
  verb.flag("--paused", options.paused, "Lets time pass only in steps, until `resume`");
  verb.text("--wait-for", "REGEX", options.wait_for, "Also waits for such a line in the log");
  verb.duration("--timeout", options.timeout_s, "How long the start may take (default: 120s)");
  verb.flag("--json", options.json, "Prints {pid, endpoint, log, saves}");

  const Flags stop_verb = program.verb("stop", "Ends the game that launch started");
  StopOptions& stop_options = options_for(stop_verb, stop);
  stop_verb.text("--endpoint", "E", stop_options.endpoint,
                 "The game's endpoint (default: the one launched from this folder)");
  add_game_flags(stop_verb, stop_options.game);
}

}  // namespace modproof::cli
