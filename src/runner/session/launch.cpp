#include "runner/session/launch.hpp"

#include <algorithm>

#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "os/process/log_care.hpp"
#include "os/system.hpp"
#include "runner/installation/loader.hpp"
#include "runner/sandbox/switching_on.hpp"

namespace modproof {
namespace {

fs::path in_copy_of_game(const Sandbox& sandbox, const fs::path& file) {
  return file.empty() ? file : sandbox.placeholders().at("content") / file.filename();
}

// The file that the game runs from.
fs::path real_program(const GameSetup& setup, const StartSpec& spec, const Sandbox& sandbox) {
  const fs::path program = setup.game.program_for(setup.pack, spec.graphics);
  if (const fs::path& own = setup.game.shipped.program; !own.empty() && fs::equivalent(program, own))
    return in_copy_of_game(sandbox, own);
  return setup.pack.launch.launcher.program.empty() || setup.pack.program.is_for_windows ? program
                                                                                         : set_aside(program);
}

// Under Wine, the file beside the log names the relay's socket, and the host's own pipe is named elsewhere.
fs::path announcement(const GameSetup& setup, const Sandbox& sandbox, const fs::path& output) {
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

// Of an addon and another version of it, the tests are those of the one that holds the suite.
std::vector<internal::AddonConfig> test_sources(const Instance& instance) {
  std::vector<const Addon*> addons = instance.spec.addons;
  if (const Addon* holder = instance.spec.holder) {
    std::erase_if(addons, [&](const Addon* addon) { return addon->id == holder->id; });
    addons.insert(addons.begin(), holder);
  }
  std::vector<internal::AddonConfig> sources;
  for (const Addon* addon : addons) {
    const fs::path storage = instance.sandbox.storage() / addon->id;
    os::Territory(instance.sandbox.root()).make_folder(storage);
    internal::AddonConfig& source = sources.emplace_back(
        internal::AddonConfig{addon->id, addon->version, instance.spec.settings_of(*addon), storage.string()});
    source.folder = addon->folder.string();
    for (const fs::path& file : addon->test_libraries(instance.setup.pack))
      source.test_libraries.push_back(file.string());
    for (const fs::path& file : addon->test_scripts()) source.test_scripts.push_back(file.string());
  }
  return sources;
}

fs::path write_host_config(const Instance& instance, const os::UserFolders& user_folders) {
  const auto& [setup, spec, sandbox, output, purpose, is_restart, clock_ns] = instance;
  const fs::path program = real_program(setup, spec, sandbox);
  internal::HostConfig config{
      .pack = setup.pack.folder.string(),
      .program = setup.pack.program.starts.empty() ? program.filename().string() : setup.pack.program.starts,
      .output = output.string(),
      .runtime = sandbox.runtime().string(),
      .announcement = announcement(setup, sandbox, output).string(),
      .virtual_clock = setup.pack.timing.has_virtual_clock,
      .lockstep = purpose == Purpose::tests,
      .is_paused = spec.is_paused,
      .is_recorded = spec.is_recorded,
      .realtime = setup.realtime || !setup.pack.timing.has_virtual_clock,
      .graphics = spec.graphics,
      .headed = setup.headed,
      .seed = setup.seed,
      .env = spec.environment.settings,
      .addons = sandbox.addons(),
      .is_restart = is_restart,
      .clock_ns = clock_ns,
      .preloaded = spec.preloaded};
  config.pad = spec.graphics && (spec.pad || setup.pack.launch.always_has_pad || spec.environment.wants_pad());
  config.pad_may_come_late = purpose != Purpose::tests || spec.is_recorded;
  config.build = setup.game.bindings.version();
  config.content = sandbox.placeholders().at("content");
  config.content_file = in_copy_of_game(sandbox, setup.game.shipped.data).string();
  config.window = spec.environment.window();
  config.overlays = setup.pack.applied_overlays;
  if (program == setup.game.program) config.bindings = setup.game.bindings.to_json();
  if (purpose == Purpose::tests || spec.is_paused) config.steady_names = os::steady_names(sandbox.steady_folders());
  config.user_folders = user_folders;
  config.covered_files = setup.covered_files;
  if (!setup.covered_files.empty()) config.real_folders = sandbox.aliases().pairs;
  if (purpose == Purpose::tests || purpose == Purpose::shell) config.tests = test_sources(instance);
  for (const std::string& log : setup.pack.log.files)
    config.log_files.push_back(expand(log, sandbox.placeholders()));
  const Pack& pack = setup.pack;
  if (pack.log.files.empty() && !pack.has_adapter() && !pack.program.is_for_windows)
    config.folder_of_logs = sandbox.home().string();
  if (const auto& foreign = setup.pack.foreign_host)
    config.foreign_announcement = expand(foreign->announcement, sandbox.placeholders());
  fs::path file = sandbox.root() / "host.json";
  os::write_file(file, to_text(config));
  return file;
}

void add_arguments(const Names& group, const Placeholders& placeholders, const Pack& pack, Names& arguments) {
  for (const std::string& word : group) {
    for (const std::string& key : Pattern(R"(\{(env\.[^}]*|content_file)\})").groups_in(word)) {
      if (!placeholders.contains(key)) return;
    }
  }
  for (const std::string& word : group) arguments.push_back(expand_word(word, placeholders, pack));
}

// A group that is only a list of the environment's gives a word for each of its items.
bool add_list(const Names& group, const Environment& environment, Names& arguments) {
  const Names key = group.size() == 1 ? Pattern(R"(\A\{env\.([^}]*)\}\z)").groups_in(group[0]) : Names();
  if (key.empty() || !environment.settings.contains(key[0]) || !environment.settings[key[0]].is_array())
    return false;
  for (const Json& item : environment.settings[key[0]]) {
    if (display(item).find('\0') != std::string::npos) throw Error("env.{} cannot hold the character 0", key[0]);
    arguments.push_back(display(item));
  }
  return true;
}

// They come after our host, and not in its place.
void add_preloads(const Instance& instance, os::Launch& launch) {
  const Placeholders& placeholders = instance.sandbox.placeholders();
  if (const auto own = launch.variables.extract("LD_PRELOAD")) {
    for (const std::string& library : Pattern("([^:]+)").groups_in(own.mapped()))
      launch.preloads.emplace_back(library);
  }
  for (const AddonFolder& kind : instance.setup.pack.addons.folders) {
    const auto is_of_kind = [&](const Addon* addon) { return addon->goes_whole_as(instance.setup.pack) == &kind; };
    if (!kind.loader || std::ranges::none_of(instance.spec.addons, is_of_kind)) continue;
    // A copy, in a folder that holds no other library.
    const fs::path copy = instance.sandbox.root() / "loaders" / (kind.name + "-loader.so");
    if (!fs::exists(copy))
      os::Territory(instance.sandbox.root())
          .write(copy, os::read_file(find_loader(*kind.loader, instance.setup.game)));
    launch.preloads.push_back(copy);
    for (const auto& [name, value] : kind.loader->variables) launch.variables[name] = expand(value, placeholders);
  }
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

void leave_out_our_host(const Telemetry& telemetry, const fs::path& output, os::Launch& launch) {
  launch.inject.clear();
  launch.packet_port = telemetry.port_in_use();
  launch.packet_file = output / packets_name;
}

// The game's calls reach sdl12-compat first, as SDL 2 has some of the same names. The host sees what that asks of
// SDL 2.
void put_sdl_1_on_sdl_2(os::Launch& launch) {
  for (const char* folder :
       {"/usr/lib/x86_64-linux-gnu/sdl12-compat", "/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib"}) {
    const fs::path library = fs::path(folder) / "libSDL-1.2.so.0";
    if (!fs::exists(library) || os::read_file(library).find("SDL12COMPAT_") == std::string::npos) continue;
    launch.preload_before_ours = library;
    launch.variables.try_emplace("SDL12COMPAT_OPENGL_SCALING", "0");
    launch.variables.try_emplace("SDL12COMPAT_SYNC_TO_VBLANK", "0");
    return;
  }
  throw Error("a game on SDL 1.2 needs sdl12-compat: run `sudo apt install libsdl1.2-compat`");
}

// With its id, a game takes it that Steam has started it. A pack with a launcher wants it to ask.
void add_steam_app(const Pack& pack, os::Launch& launch) {
  if (pack.program.steam_app.empty() || !pack.launch.launcher.program.empty()) return;
  for (const char* name : {"SteamAppId", "SteamGameId"}) launch.variables.try_emplace(name, pack.program.steam_app);
}

// Where the game must find what the journal has put among the user's files.
std::vector<fs::path> places_among_users(const GameSetup& setup, const Sandbox& sandbox) {
  Names named{setup.pack.saves.folder};
  for (const AddonFolder& kind : setup.pack.addons.folders) named.push_back(kind.to);
  for (const SettingsEdit& edit : setup.pack.files.edits) named.push_back(edit.file);
  for (const auto& [file, content] : setup.pack.files.written) named.push_back(file);
  std::vector<fs::path> places;
  for (const std::string& name : os::is_windows ? named : Names()) {
    const fs::path place = os::normal_path(expand(name, sandbox.placeholders()));
    if (!os::is_within(place, sandbox.root()) && !os::is_within(place, setup.game.program.parent_path()))
      places.push_back(place);
  }
  return places;
}

// The user's choice wins over a fixed value, but not over one that makes the sandbox.
void pass_variables(const GameSetup& setup, os::Launch& launch) {
  static const Pattern ours(
      R"((?i)\A(HOME|TMPDIR|TE?MP|USERPROFILE|(LOCAL)?APPDATA|WINEPREFIX|XDG_\w+_(HOME|DIR)|LD_PRELOAD|LD_LIBRARY_PATH|MODPROOF_(TEST|HOST_CONFIG|SANDBOX|REGISTRY))\z)");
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

}  // namespace

os::Launch describe_launch(const Instance& instance) {
  const auto& [setup, spec, sandbox, output, purpose, is_restart, clock_ns] = instance;
  if (setup.headed && !os::has_display()) throw Error("--headed needs a display, and this session has none");
  os::Launch launch{
      .program = real_program(setup, spec, sandbox),
      .inject = host_library(setup.pack),
      .output = output / internal::log_name,
      .scratch = sandbox.root(),
      .home = sandbox.home(),
      .user_folders = os::user_folders_of_game(sandbox.home(), places_among_users(setup, sandbox)),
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
  launch.libraries = setup.game.libraries;
  if (purpose == Purpose::tests || spec.is_paused) launch.steady_folders = sandbox.steady_folders();
  leave_log_to_keeper(sandbox, launch.output, purpose);
  Placeholders placeholders = sandbox.placeholders();
  if (const ShippedGame& game = setup.game.shipped;
      !game.data.empty() && launch.program != in_copy_of_game(sandbox, game.program))
    placeholders["content_file"] = in_copy_of_game(sandbox, game.data).string();
  for (const LaunchOptions* options :
       {&setup.pack.launch.always, spec.graphics ? &setup.pack.launch.graphics : &setup.pack.launch.headless}) {
    for (const Names& group : options->arguments) {
      if (!add_list(group, spec.environment, launch.arguments))
        add_arguments(group, placeholders, setup.pack, launch.arguments);
    }
    for (const auto& [name, value] : options->variables)
      launch.variables[name] = expand_word(value, sandbox.placeholders(), setup.pack);
  }
  std::ranges::move(arguments_for_addons(setup.pack, spec.addons, sandbox.placeholders()),
                    std::back_inserter(launch.arguments));
  add_preloads(instance, launch);
  if (setup.pack.launch.has_sdl_1) put_sdl_1_on_sdl_2(launch);
  // Python buffers its output by itself, so a line would come too late for a step.
  launch.variables.try_emplace("PYTHONUNBUFFERED", "1");
  add_steam_app(setup.pack, launch);
  pass_variables(setup, launch);
  launch.variables[internal::config_variable] = write_host_config(instance, launch.user_folders).string();
  launch.variables[internal::switch_variable] = purpose == Purpose::play ? "" : "1";
  if (!setup.pack.launch.launcher.program.empty())
    launch.launcher = describe_launcher(setup.pack, sandbox.placeholders(), launch.program);
  if (setup.pack.telemetry) leave_out_our_host(*setup.pack.telemetry, output, launch);
  // A copy that the proxy lets in is outside the job for a moment.
  launch.ends_other_copies = launch.launcher ? !sandbox.has_proxy() : setup.pack.program.is_steams;
  if (setup.lock != nullptr) launch.locks = setup.lock->handles();
  if (sandbox.in_place().has_journal())
    launch.afterwards = {
        (tools_folder() / (os::is_windows ? "modproof-put-back.exe" : "modproof-put-back")).string(),
        setup.pack.id};
  return launch;
}

}  // namespace modproof
