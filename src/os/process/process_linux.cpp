#include "os/process/process_linux.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <ranges>
#include <thread>

#include "os/descriptor_linux.hpp"
#include "os/files/fields.hpp"
#include "os/files/files.hpp"
#include "os/files/path_aliases.hpp"
#include "os/system.hpp"
#include "os/windows_games/wine_linux.hpp"

namespace modproof::os {
namespace {

using Variables = std::map<std::string, std::string>;
using Words = std::vector<std::string>;

void add_own(Variables& variables, std::initializer_list<const char*> names) {
  for (const char* name : names) variables[name] = variable(name).value_or("");
}

// The display's sockets and keys are found through variables that the sandbox redirects.
void add_display(Variables& variables) {
  add_own(variables, {"DISPLAY", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP", "SDL_VIDEODRIVER", "DRI_PRIME",
                      "LIBGL_ALWAYS_SOFTWARE", "__NV_PRIME_RENDER_OFFLOAD", "__VK_LAYER_NV_optimus",
                      "VK_ICD_FILENAMES", "VK_DRIVER_FILES", "PULSE_SERVER"});
  variables["XAUTHORITY"] = variable("XAUTHORITY").value_or(variable("HOME").value_or("") + "/.Xauthority");
  if (const auto wayland = variable("WAYLAND_DISPLAY")) {
    variables["WAYLAND_DISPLAY"] = fs::path(variable("XDG_RUNTIME_DIR").value_or("")) / *wayland;
  }
}

// LD_PRELOAD splits at spaces, so it gets the bare name, and the folder goes on the search path.
void add_preload(Variables& variables, const fs::path& library) {
  const std::string folder = library.parent_path();
  if (folder.find_first_of(":;") != std::string::npos) {
    throw Error("the loader cannot take a library from {}: move modproof to a folder without ':' or ';'", folder);
  }
  const auto put_first = [](std::string& list, const std::string& item) {
    list = item + (list.empty() ? "" : ":") + list;
  };
  if (!folder.empty()) put_first(variables["LD_LIBRARY_PATH"], folder);
  put_first(variables["LD_PRELOAD"], library.filename());
}

Variables game_variables(const Launch& launch) {
  Variables variables{{"HOME", launch.home},
                      {"XDG_CONFIG_HOME", launch.home / ".config"},
                      {"XDG_DATA_HOME", launch.home / ".local/share"},
                      {"XDG_STATE_HOME", launch.home / ".local/state"},
                      {"XDG_CACHE_HOME", launch.temporary},
                      {"XDG_RUNTIME_DIR", launch.temporary},
                      {"TMPDIR", launch.temporary},
                      {"DBUS_SESSION_BUS_ADDRESS", "disabled:"},
                      {"USER", "player"},
                      {"LOGNAME", "player"},
                      {"TZ", "UTC0"},
                      {"LANG", "C.UTF-8"}};
  add_own(variables, {"PATH", "LD_LIBRARY_PATH", "LD_PRELOAD", "LIBGL_DRIVERS_PATH", "__GLX_VENDOR_LIBRARY_NAME",
                      "__EGL_VENDOR_LIBRARY_DIRS", "__EGL_VENDOR_LIBRARY_FILENAMES"});
  for (const fs::path& library : std::views::reverse(launch.preloads)) add_preload(variables, library);
  if (!launch.inject.empty()) add_preload(variables, launch.inject);
  if (!launch.preload_before_ours.empty())
    variables["LD_PRELOAD"].insert(0, launch.preload_before_ours.string() + ":");
  for (const fs::path& folder : launch.libraries)
    variables["LD_LIBRARY_PATH"] =
        folder.string() + (variables["LD_LIBRARY_PATH"].empty() ? "" : ":") + variables["LD_LIBRARY_PATH"];
  if (launch.on_display) {
    add_display(variables);
  } else {
    // Mesa draws on the game's own thread and starts none of its own, which a forked copy would lack.
    variables.insert({{"SDL_VIDEODRIVER", "offscreen"},
                      // No pad has this maker, so the user's own are not seen.
                      {"SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT", "0xffff/0xffff"},
                      {"LIBGL_ALWAYS_SOFTWARE", "1"},
                      {"LP_NUM_THREADS", "0"},
                      {"MESA_SHADER_CACHE_DISABLE", "true"}});
  }
  if (launch.own_x_server) variables["SDL_VIDEODRIVER"] = "x11";
  variables["SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS"] = "1";
  for (const auto& [name, value] : launch.variables) variables[name] = value;
  return variables;
}

Words fence_words(const Launch& launch, const Variables& variables) {
  Words words{launch.working_folder, "write", launch.on_display ? "/dev" : "/dev/null"};
  for (const fs::path& path : launch.writable) words.insert(words.end(), {"write", path});
  for (const auto& [name, value] : variables) words.insert(words.end(), {"set", fmt::format("{}={}", name, value)});
  for (const Cover& cover : launch.covers) {
    words.insert(words.end(), {"source", cover.source, "target", cover.target});
    for (const std::string& name : cover.kept) words.insert(words.end(), {"kept", name});
  }
  return words;
}

Words game_words(const Launch& launch) {
  const PathAliases steady{steady_names(launch.steady_folders)};
  Variables variables = game_variables(launch);
  for (auto& [name, value] : variables) {
    if (name != "PATH" && !name.starts_with("LD_") && !name.starts_with("MODPROOF_") &&
        !launch.passed.contains(name))
      value = steady.in(value);
  }
  Words words = fence_words(launch, variables);
  for (const fs::path& folder : launch.steady_folders) words.insert(words.end(), {"hold", folder});
  if (launch.own_x_server) words.insert(words.end(), {"display", x_server});
  if (launch.packet_port != 0)
    words.insert(words.end(), {"record", fmt::format("{} {}", launch.packet_port, launch.packet_file.string())});
  words.insert(words.end(), {"run", launch.program});
  for (const std::string& argument : launch.arguments) words.push_back(steady.in(argument));
  return words;
}

// It is fenced in as the game is, for it may be the game; but it gets no host.
Words launcher_words(const Launch& launch, const Launcher& launcher) {
  Variables variables = game_variables(launch);
  add_own(variables, {"LD_PRELOAD"});
  for (const auto& [name, value] : launcher.variables) variables[name] = value;
  Words words = fence_words(launch, variables);
  for (const fs::path& path : launcher.writable) words.insert(words.end(), {"write", path});
  words.emplace_back("run");
  words.insert(words.end(), launcher.command.begin(), launcher.command.end());
  return words;
}

Words keeper_arguments(const Launch& launch, const fs::path& tools) {
  Words words{tools / keeper_name, launch.launcher ? "await" : "keep", launch.scratch};
  words.insert(words.end(), launch.afterwards.begin(), launch.afterwards.end());
  return words;
}

void leave_words(const Launch& launch) {
  Words game = game_words(launch);
  write_fields(launch.scratch / keeper_words, launch.launcher ? launcher_words(launch, *launch.launcher) : game);
  if (!launch.launcher) return;
  // Without these from its launcher, the game would ask for another start.
  game.insert(game.begin() + 1, {"keep", "SteamAppId", "keep", "SteamGameId"});
  game.insert(game.begin(), launch.output);
  write_fields(launch.scratch / follower_words, game);
}

pid_t spawn_keeper(Words words, const Launch& launch, int channel) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, channel, keeper_channel);
  // By way of copies, as a lock's own number may be one that another is about to take.
  const int first_unused = first_keeper_lock + static_cast<int>(launch.locks.size());
  std::vector<Descriptor> locks;
  for (const FolderLock& lock : launch.locks) {
    const int number = first_keeper_lock + static_cast<int>(locks.size());
    locks.emplace_back(fcntl(descriptor_of(lock), F_DUPFD_CLOEXEC, first_unused));
    posix_spawn_file_actions_adddup2(&files, locks.back().get(), number);
  }
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, launch.output.c_str(), O_WRONLY | O_CREAT | O_APPEND,
                                   0666);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  // An older C library cannot close all from a number on. What we open ourselves closes anyway.
  for (const fs::path& entry : list_folder("/proc/self/fd")) {
    const int file = std::stoi(entry.filename());
    if (file >= first_unused && fcntl(file, F_GETFD) == 0) posix_spawn_file_actions_addclose(&files, file);
  }

  // A session of its own keeps Ctrl-C from reaching the game before we have written down what ran.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

  pid_t keeper = 0;
  errno = posix_spawn(&keeper, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (keeper == 0) throw system_error("cannot start " + words[0]);
  return keeper;
}

}  // namespace

struct ProcessTree::State {
  Descriptor channel;
  pid_t keeper = 0;
  pid_t game = 0;
  Confinement confinement;
  std::optional<Exit> exit;
  std::string received;
  bool running = false;

  void order(KeeperOrder word) const { send(channel.get(), &word, 1, MSG_NOSIGNAL); }

  ~State() {
    channel = Descriptor();
    while (keeper > 0 && waitpid(keeper, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  void listen(int timeout_ms) {
    pollfd readable{channel.get(), POLLIN, 0};
    if (poll(&readable, 1, timeout_ms) <= 0) return;
    std::array<char, 4096> buffer{};
    const ssize_t got = read(channel.get(), buffer.data(), buffer.size());
    if (got <= 0) {
      exit = decode_wait_status(SIGKILL);  // the game does not outlive its keeper
      running = false;
      return;
    }
    received.append(buffer.data(), static_cast<std::size_t>(got));
    for (std::size_t end = 0; (end = received.find('\n')) != std::string::npos; received.erase(0, end + 1)) {
      hear(received.substr(0, end));
    }
  }

  void hear(const std::string& line) {
    const std::string detail = line.substr(line.find(' ') + 1);
    if (line.starts_with("started")) game = std::stoi(detail);
    if (line.starts_with("fence")) confinement.fence = detail;
    if (line.starts_with("network")) confinement.network = detail;
    if (line.starts_with("running")) running = true;
    if (line.starts_with("ended")) running = false;
    if (line.starts_with("exit") && !exit) exit = decode_wait_status(std::stoi(detail));
    if (line.starts_with("error")) throw Error(detail);
  }
};

ProcessTree::ProcessTree(const Launch& asked, const fs::path& tools) : state_(std::make_unique<State>()) {
  const Launch launch = asked.wine ? through_wine(asked, tools) : asked;
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw system_error("socketpair");
  state_->channel = Descriptor(ends[0]);
  {
    const Descriptor keepers_end(ends[1]);
    leave_words(launch);
    state_->keeper = spawn_keeper(keeper_arguments(launch, tools), launch, keepers_end.get());
  }
  while (!state_->running && !state_->exit) state_->listen(-1);
}

ProcessTree::~ProcessTree() = default;

ProcessId ProcessTree::keeper() const { return identify(state_->keeper); }

int ProcessTree::process_id() const { return state_->game; }

const Confinement& ProcessTree::confinement() const { return state_->confinement; }

std::optional<Exit> ProcessTree::wait_for_exit(int timeout_ms) {
  if (!state_->exit) state_->listen(timeout_ms);
  return state_->exit;
}

void ProcessTree::ask_to_quit() { state_->order(KeeperOrder::ask_to_quit); }

void ProcessTree::end_game() {
  state_->order(KeeperOrder::end);
  while (state_->running) state_->listen(-1);
}

void ProcessTree::start_again(const Launch& launch, const fs::path& tools) {
  leave_words(launch.wine ? through_wine(launch, tools) : launch);
  state_->exit.reset();
  state_->game = 0;
  state_->order(KeeperOrder::start_again);
  while (!state_->running && !state_->exit) state_->listen(-1);
}

void ProcessTree::detach() {
  state_->order(KeeperOrder::detach);
  state_->keeper = 0;
}

std::string quoted_for_shell(const fs::path& path) {
  std::string quoted = "'";
  for (const char character : path.string()) quoted += character == '\'' ? R"('\'')" : std::string(1, character);
  return quoted + "'";
}

void end_detached(const ProcessId& keeper) {
  ask_to_end(keeper);
  while (is_running(keeper)) std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

Confinement probe_confinement() {
  // The guards cannot be lowered again, so a child tries them, and reports each level as two bits.
  const std::array<const char*, 3> fences{"none", "landlock without truncation", "landlock"};
  const std::array<const char*, 3> networks{"open", "no tcp", "loopback only"};
  const pid_t child = fork();
  if (child == 0) {
    const Confinement held = raise_fence({}, enter_private_network() == Namespace::entered);
    const auto level = [](const auto& names, const std::string& name) {
      return static_cast<int>(std::ranges::find(names, name) - names.begin());
    };
    _exit(level(fences, held.fence) * 4 + level(networks, held.network));
  }
  int status = 0;
  waitpid(child, &status, 0);
  const auto levels = static_cast<std::size_t>(WEXITSTATUS(status));
  return {fences.at(levels / 4), networks.at(levels % 4)};
}

}  // namespace modproof::os
