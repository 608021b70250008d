#include "runner/session/game_process.hpp"

#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "os/process/log_care.hpp"
#include "os/system.hpp"
#include "runner/session/client.hpp"

namespace modproof {
namespace {

using Purpose = GameProcess::Purpose;

const std::string host_prefix = "[modproof] ";

// The file that the game runs from.
fs::path real_program(const GameSetup& setup, const StartSpec& spec) {
  const fs::path program = setup.game.program_for(setup.pack, spec.graphics);
  return setup.pack.launch.launcher.program.empty() || setup.pack.program.is_for_windows ? program
                                                                                         : set_aside(program);
}

// Under Wine, the file beside the log names the relay's socket, and the host's own pipe is named elsewhere.
fs::path announcement(const GameSetup& setup, const Sandbox& sandbox, const fs::path& output) {
  if (setup.pack.foreign_host) return expand(setup.pack.foreign_host->announcement, sandbox.placeholders());
  return (setup.game.wine ? sandbox.runtime() : output) / internal::endpoint_file;
}

// For a Windows game, a word that starts with a folder is a path, and one after an `=` too.
std::string expand_word(const std::string& word, const Placeholders& placeholders, const Pack& pack) {
  if (!pack.program.is_for_windows) return expand(word, placeholders);
  const std::size_t open = word.starts_with('{') ? 0 : word.find("={") + 1;
  const std::string rest = expand(word.substr(open), placeholders);
  const bool is_path = word.compare(open, 1, "{") == 0 && fs::path(rest).is_absolute();
  return expand(word.substr(0, open), placeholders) + (is_path ? os::windows_path(rest) : rest);
}

// So that no log or endpoint of an earlier start counts as this one's.
fs::path emptied(const fs::path& output) {
  fs::create_directories(output);
  os::require_room(output);
  for (const char* name : {internal::log_name, internal::endpoint_file, packets_name, "frames"})
    os::Territory(output / name).remove();
  return os::normal_path(output);
}

fs::path write_host_config(const GameSetup& setup, const StartSpec& spec, const Sandbox& sandbox,
                           const fs::path& output, Purpose purpose) {
  const fs::path program = real_program(setup, spec);
  internal::HostConfig config{.pack = setup.pack.folder.string(),
                              .program = program.filename().string(),
                              .output = output.string(),
                              .runtime = sandbox.runtime().string(),
                              .announcement = announcement(setup, sandbox, output).string(),
                              .virtual_clock = setup.pack.timing.has_virtual_clock,
                              .lockstep = purpose == Purpose::tests,
                              .realtime = setup.realtime || !setup.pack.timing.has_virtual_clock,
                              .graphics = spec.graphics,
                              .headed = setup.headed,
                              .seed = setup.seed,
                              .env = spec.environment.settings,
                              .addons = sandbox.addons()};
  if (purpose != Purpose::tests && purpose != Purpose::shell) {
    for (internal::AddonConfig& addon : config.addons) addon.test_libraries = addon.test_scripts = {};
  }
  for (const std::string& log : setup.pack.log.files)
    config.log_files.push_back(expand(log, sandbox.placeholders()));
  fs::path file = sandbox.root() / "host.json";
  os::write_file(file, to_text(config));
  return file;
}

void add_arguments(const Names& group, const Placeholders& placeholders, const Pack& pack, Names& arguments) {
  for (const std::string& word : group) {
    for (const std::string& key : Pattern(R"(\{(env\.[^}]*)\})").groups_in(word)) {
      if (!placeholders.contains(key)) return;
    }
  }
  for (const std::string& word : group) arguments.push_back(expand_word(word, placeholders, pack));
}

os::Launcher describe_launcher(const Pack& pack, Placeholders placeholders, const fs::path& program) {
  placeholders["program"] = program.string();
  os::Launcher launcher{{expand_word(pack.launch.launcher.program, placeholders, pack)}};
  for (const Names& group : pack.launch.launcher.arguments)
    add_arguments(group, placeholders, pack, launcher.command);
  for (const auto& [name, value] : pack.launch.launcher.variables)
    launcher.variables[name] = expand_word(value, placeholders, pack);
  for (const std::string& path : pack.launch.launcher_writes)
    launcher.writable.emplace_back(expand(path, placeholders));
  return launcher;
}

void leave_out_our_host(const Pack& pack, const fs::path& output, os::Launch& launch) {
  launch.inject.clear();
  if (pack.telemetry) {
    launch.packet_port = pack.telemetry->port_in_use();
    launch.packet_file = output / packets_name;
  }
  if (!pack.foreign_host || launch.launcher) return;
  // The program may only have a store start it anew. The game is then the process that its host names.
  launch.launcher = {launch.arguments};
  launch.launcher->command.insert(launch.launcher->command.begin(), os::windows_path(launch.program));
}

// The user's choice wins over a fixed value, but not over one that makes the sandbox.
void pass_variables(const GameSetup& setup, os::Launch& launch) {
  static const Pattern ours(
      R"((?i)\A(HOME|TMPDIR|TE?MP|USERPROFILE|(LOCAL)?APPDATA|WINEPREFIX|XDG_\w+_(HOME|DIR)|LD_PRELOAD|LD_LIBRARY_PATH|MODPROOF_(TEST|HOST_CONFIG))\z)");
  for (const std::string& name : setup.passed_variables) {
    if (name.empty() || name.find('=') != std::string::npos)
      throw Error("--pass-env takes the name of a variable that is set already, without a value");
    if (name.starts_with("LD_") && ours.found_in(name)) continue;  // the game has those anyway
    const auto is_a_place = [&](const LaunchOptions* options) {
      return options->variables.contains(name) && options->variables.at(name).find('{') != std::string::npos;
    };
    if (ours.found_in(name) ||
        std::ranges::any_of(
            std::array{&setup.pack.launch.always, &setup.pack.launch.headless, &setup.pack.launch.graphics},
            is_a_place))
      throw Error("--pass-env {}: that variable leads the game into its sandbox, and cannot be yours", name);
    if (const auto value = os::variable(name.c_str())) launch.variables[name] = launch.passed[name] = *value;
  }
}

// The runner itself watches the log of a test. That of a launch is no part of any results.
void leave_log_to_keeper(const Sandbox& sandbox, const fs::path& log, Purpose purpose) {
  const bool is_published = purpose == Purpose::tests || purpose == Purpose::shell;
  os::PathAliases aliases = sandbox.aliases();
  std::ranges::copy(os::PathAliases::of_user().pairs, std::back_inserter(aliases.pairs));
  const os::LogCare care{log, log.parent_path() / internal::endpoint_file,
                         purpose == Purpose::tests ? 0 : max_log_bytes, is_published ? aliases : os::PathAliases()};
  care.note_in(sandbox.root());
}

os::Launch describe_launch(const GameSetup& setup, const StartSpec& spec, const Sandbox& sandbox,
                           const fs::path& output, Purpose purpose) {
  if (setup.headed && !os::has_display()) throw Error("--headed needs a display, and this session has none");
  os::Launch launch{
      .program = real_program(setup, spec),
      .inject = host_library(setup.pack),
      .output = output / internal::log_name,
      .scratch = sandbox.root(),
      .home = sandbox.home(),
      .working_folder = expand(setup.pack.launch.working_folder, sandbox.placeholders()),
      .temporary = sandbox.temporary(),
      .writable = sandbox.game_places(),
      .covers = sandbox.in_place().covers(),
      .on_display = setup.headed,
      .own_x_server = ((spec.graphics && setup.pack.launch.needs_x11) || setup.game.wine) && !setup.headed,
      .wine = setup.game.wine,
      .announcement = announcement(setup, sandbox, output),
      .runtime = sandbox.runtime(),
      .relay_announcement = output / internal::endpoint_file};
  if (const auto lack = lack_to_start(setup.pack, setup.game)) throw Error(*lack);
  launch.writable.insert(launch.writable.end(),
                         {sandbox.runtime(), sandbox.cache().folder(), sandbox.addon_copies(), output});
  leave_log_to_keeper(sandbox, launch.output, purpose);
  for (const LaunchOptions* options :
       {&setup.pack.launch.always, spec.graphics ? &setup.pack.launch.graphics : &setup.pack.launch.headless}) {
    for (const Names& group : options->arguments)
      add_arguments(group, sandbox.placeholders(), setup.pack, launch.arguments);
    for (const auto& [name, value] : options->variables)
      launch.variables[name] = expand_word(value, sandbox.placeholders(), setup.pack);
  }
  pass_variables(setup, launch);
  launch.variables[internal::config_variable] = write_host_config(setup, spec, sandbox, output, purpose).string();
  launch.variables[internal::switch_variable] = purpose == Purpose::play ? "" : "1";
  if (!setup.pack.launch.launcher.program.empty())
    launch.launcher = describe_launcher(setup.pack, sandbox.placeholders(), launch.program);
  if (!setup.pack.has_our_host()) leave_out_our_host(setup.pack, output, launch);
  if (setup.lock != nullptr) launch.locks = setup.lock->handles();
  if (sandbox.in_place().has_journal())
    launch.afterwards = {
        (tools_folder() / (os::is_windows ? "modproof-put-back.exe" : "modproof-put-back")).string(),
        setup.pack.id};
  return launch;
}

std::string describe(const std::optional<os::Exit>& exit) {
  if (!exit) return "closed its connection";
  if (exit->signal.empty()) return fmt::format("quit with code {}", exit->code);
  return fmt::format("{} ({})", exit->signal == "SIGKILL" || exit->signal == "SIGTERM" ? "was killed" : "crashed",
                     exit->signal);
}

}  // namespace

GameProcess::GameProcess(const GameSetup& setup, const StartSpec& spec, const fs::path& output, Purpose purpose)
    : pack_(setup.pack),
      output_(emptied(output)),
      log_(output_ / internal::log_name),
      sandbox_(setup, spec, output_),
      tree_(describe_launch(setup, spec, sandbox_, output_, purpose), tools_folder()) {}

GameProcess::~GameProcess() {
  if (!is_detached_) sandbox_.rescue_copies();
}

void GameProcess::pause(double deadline_ms, const std::string& awaited) {
  const std::optional<os::Exit> exit = tree_.wait_for_exit(2);
  // Until it is known which process is the game, its log may be begun anew.
  if (pack_.foreign_host &&
      (exit || os::waking_ms() > deadline_ms || fs::exists(output_ / internal::endpoint_file)))
    follow_foreign_log();
  const std::string complaint = host_prefix + internal::not_ready_line;
  watched_up_to_ = log_.scan({watched_up_to_, log_.size()}, [&](std::uint64_t, std::string_view line) {
    if (line.starts_with(complaint)) throw NotReady(std::string(line.substr(complaint.size())));
    return true;
  });
  if (exit) throw NotReady(describe_end(exit, " before " + awaited, {0, log_.size()}));
  if (os::interrupted()) throw Interrupted();
  if (os::waking_ms() > deadline_ms) throw NotReady("the time ran out before {}", awaited);
}

std::string GameProcess::await_endpoint(double deadline_ms) {
  const fs::path file = output_ / internal::endpoint_file;
  // Under Wine, the relay does this.
  while (os::is_windows && pack_.foreign_host && !fs::exists(file)) {
    pause(deadline_ms, "the host named its pipe");
    const fs::path theirs = place_of(pack_.foreign_host->announcement);
    if (fs::exists(theirs) && tree_.process_id() != 0) os::replace_file(file, os::read_file(theirs));
  }
  while (!fs::exists(file))
    pause(deadline_ms,
          pack_.launch.launcher.program.empty() ? "the host attached" : "the launcher started the game");
  tree_.wait_for_exit(0);  // hears which process the game is
  return os::read_file(file);
}

void GameProcess::await_line(const Pattern& pattern, double deadline_ms) {
  await_line(pattern, deadline_ms, fmt::format("the log had a line like /{}/", pattern.source()));
}

void GameProcess::await_line(const Pattern& pattern, double deadline_ms, const std::string& awaited) {
  bool found = false;
  for (std::uint64_t read = 0;; pause(deadline_ms, awaited)) {
    read = log_.scan({read, log_.size()}, [&](std::uint64_t, std::string_view line) {
      found = pattern.found_in(line);
      return !found;
    });
    if (found) return;
  }
}

void GameProcess::await_ready(double deadline_ms) {
  if (pack_.foreign_host) return await_foreign_host(deadline_ms);
  if (pack_.telemetry) return pause(deadline_ms, "it had started");
  await_line(Pattern("^" + Pattern::quote(host_prefix + internal::ready_line) + "$"), deadline_ms, "it was ready");
  sandbox_.cache().keep();
}

Names GameProcess::troubles() const {
  const Pattern trouble(R"(^\[modproof\] (.* is not loaded|the mod .* faulted|the game's own script failed): )");
  Names lines;
  log_.scan({0, log_.size()}, [&](std::uint64_t, std::string_view line) {
    if (trouble.found_in(line)) lines.emplace_back(line.substr(host_prefix.size()));
    return true;
  });
  for (const Complaint& complaint : pack_.log.sort(log_, {0, log_.size()}).complaints) {
    if (complaint.is_fault) lines.push_back(sandbox_.aliases().in(complaint.line));
  }
  return lines;
}

LogRules::LastWords GameProcess::last_words(LogSpan lines) const {
  LogRules::LastWords words = pack_.log.last_words(log_, lines);
  words.message = sandbox_.aliases().in(words.message);
  return words;
}

void GameProcess::copy_own_logs() const {
  std::vector<fs::path> files;
  for (const std::string& file : pack_.log.files) files.push_back(place_of(file));
  LogFollower(files).follow(log_);
}

std::string GameProcess::describe_end(const std::optional<os::Exit>& exit, const std::string& when,
                                      LogSpan lines) const {
  const std::string words = last_words(lines).message;
  return fmt::format("the game {}{}{}{}", describe(exit), when, words.empty() ? "" : ": ", words);
}

Names GameProcess::missing_guards() const {
  const os::Confinement& held = tree_.confinement();
  Names notes;
  if (held.fence == "none") {
    notes.emplace_back(
        "the write fence is off, as this system has no Landlock: a mod can write to any file of yours that it "
        "names in full");
  } else if (held.fence != "landlock") {
    notes.emplace_back(
        "the write fence is partly off, as Linux is older than 6.2: a mod can empty a file of yours that it names "
        "in full");
  }
  if (held.network != "loopback only") {
    notes.push_back(fmt::format(
        "the network guard is {}, as this system gives no private network: the game can reach other machines{}",
        held.network == "open" ? "off" : "partly off", held.network == "open" ? "" : " by UDP"));
  }
  return notes;
}

void GameProcess::detach() {
  is_detached_ = true;
  sandbox_.keep();
  tree_.detach();
}

}  // namespace modproof
