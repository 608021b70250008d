// A launch as the words of `start_fenced`, with the variables that the game gets.
#include <ranges>

#include "os/error.hpp"
#include "os/files/fields.hpp"
#include "os/files/path_aliases.hpp"
#include "os/process/leftovers.hpp"
#include "os/process/process_linux.hpp"
#include "os/system.hpp"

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

void put_first(std::string& list, const std::string& item) { list = item + (list.empty() ? "" : ":") + list; }

// LD_PRELOAD splits at spaces, so it gets the bare name, and the folder goes on the search path.
void add_preload(Variables& variables, const fs::path& library) {
  const std::string folder = library.parent_path();
  if (folder.find_first_of(":;") != std::string::npos) {
    throw Error("the loader cannot take a library from {}: move modproof to a folder without ':' or ';'", folder);
  }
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
                      {sandbox_variable, launch.scratch},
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
  for (const fs::path& folder : launch.libraries) put_first(variables["LD_LIBRARY_PATH"], folder);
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

}  // namespace

void leave_words(const Launch& launch) {
  Words game = game_words(launch);
  write_fields(launch.scratch / keeper_words, launch.launcher ? launcher_words(launch, *launch.launcher) : game);
  if (!launch.launcher) return;
  // Without these from its launcher, the game would ask for another start.
  game.insert(game.begin() + 1, {"keep", "SteamAppId", "keep", "SteamGameId"});
  game.insert(game.begin(), launch.output);
  write_fields(launch.scratch / follower_words, game);
}

}  // namespace modproof::os
