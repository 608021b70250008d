#include "os/windows_games/wine_linux.hpp"

#include <unistd.h>

#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "os/system.hpp"
#include "os/windows_games/windows_start.hpp"

namespace modproof::os {
namespace {

// The registry is a copy, each user's folder is the sandbox's home, and the rest of drive C is links, which the
// fence keeps the game from writing through.
void make_prefix(const fs::path& prefix, const fs::path& players, const fs::path& home) {
  const Territory own(prefix);
  const fs::path users = prefix / "drive_c" / "users";
  fs::create_directories(users / "Public");
  fs::create_directory(prefix / "dosdevices");
  own.link("../drive_c", prefix / "dosdevices" / "c:");
  own.link("/", prefix / "dosdevices" / "z:");
  for (const fs::path& file : list_folder(players)) {
    if (file.extension() == ".reg") write_file(prefix / file.filename(), read_file(file));
  }
  write_file(prefix / ".update-timestamp", "disable\n");
  for (const fs::path& entry : list_folder(players / "drive_c")) {
    if (entry.filename() != "users") own.link(entry, prefix / "drive_c" / entry.filename());
  }
  furnish_windows_home(home);
  std::vector<fs::path> names = list_folder(players / "drive_c" / "users");
  names.emplace_back("player");
  for (const fs::path& name : names) {
    if (!fs::exists(users / name.filename())) own.link(home, users / name.filename());
  }
}

}  // namespace

Launch through_wine(const Launch& launch, const fs::path& tools) {
  const fs::path prefix = launch.scratch / "prefix";
  if (!fs::exists(prefix)) make_prefix(prefix, launch.wine->prefix, launch.home);
  WindowsStart::write(launch, launch.variables, tools);

  Launch outer = launch;
  outer.program = tools / "modproof-wine";
  outer.arguments = {launch.runtime, launch.relay_announcement, launch.wine->loader, tools / "modproof-relay.exe",
                     windows_path(launch.scratch)};
  outer.inject.clear();
  outer.launcher.reset();
  outer.working_folder = outer.home = launch.temporary;
  // Debian's Wine keeps its server's socket in the temporary folder; any other insists on this one.
  outer.writable.insert(outer.writable.end(),
                        {prefix, launch.scratch / notes_folder, fmt::format("/tmp/.wine-{}", getuid())});

  outer.variables = {{"WINEPREFIX", prefix},
                     {"WINEDEBUG", variable("WINEDEBUG").value_or("-all")},
                     {"WINELOADER", variable("WINELOADER").value_or("")},
                     {"WINESERVER", variable("WINESERVER").value_or("")},
                     {"WINEDLLPATH", variable("WINEDLLPATH").value_or("")},
                     {"LC_ALL", "C.UTF-8"},
                     {"SDL_VIDEODRIVER", ""}};
  for (const auto& [name, value] : launch.wine->variables) outer.variables[name] = value;
  // Not mscoree: without it, Wine loads no assembly of .NET.
  std::string overrides = "mshtml=;winemenubuilder.exe,winedbg.exe=d;version=n,b";
  for (const auto* more : {&launch.wine->variables, &launch.variables}) {
    if (const auto given = more->find("WINEDLLOVERRIDES"); given != more->end()) overrides += ";" + given->second;
  }
  outer.variables["WINEDLLOVERRIDES"] = overrides;
  for (const auto& [name, value] : launch.passed) outer.variables.try_emplace(name, value);
  return outer;
}

}  // namespace modproof::os
