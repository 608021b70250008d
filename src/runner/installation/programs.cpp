#include "runner/installation/programs.hpp"

#include <algorithm>

#include "os/files/files.hpp"
#include "os/process/process.hpp"
#include "os/system.hpp"
#include "runner/installation/builds.hpp"
#include "runner/installation/shipped_game.hpp"
#include "runner/installation/steam.hpp"

namespace modproof {
namespace {

std::vector<fs::path> usual_folders(const Pack& pack) {
  std::vector<fs::path> folders = os::program_folders();
  folders.insert(folders.end(), pack.program.folders.begin(), pack.program.folders.end());
  if (const auto app = pack.program.steam_app.empty() ? std::nullopt : SteamApp::find(pack.program.steam_app))
    folders.insert(folders.begin(), app->folder);
  return folders;
}

// A Windows program needs no permission to run.
bool can_be_run(const fs::path& file) {
  std::error_code unreadable;
  return is_windows_program(file.filename().string()) ? fs::is_regular_file(file, unreadable)
                                                      : os::is_program(file);
}

// The program itself is better than a script that starts it, and may bring folders of its own.
std::optional<fs::path> search(const Names& names, const std::vector<fs::path>& folders) {
  std::optional<fs::path> script;
  for (const fs::path& folder : folders) {
    for (const std::string& name : names) {
      if (!can_be_run(folder / name)) continue;
      if (!os::read_file(folder / name, 2).starts_with("#!")) return folder / name;
      if (!script) script = folder / name;
    }
  }
  return script;
}

// An unpacked archive, AppImage or package has the layout of a system, or a part of it.
std::vector<fs::path> folders_below(const fs::path& top, const Pack& pack) {
  std::vector<fs::path> folders{top};
  for (const char* usual : {"bin", "games", "usr/bin", "usr/games"}) folders.push_back(top / usual);
  for (const std::string& folder : pack.program.folders) folders.push_back(top / fs::path(folder).relative_path());
  return folders;
}

void refuse_packed(const fs::path& file) {
  if (file.extension() == ".AppImage" && fs::is_regular_file(file))
    throw Error("{} is packed: run it with --appimage-extract, and name the folder squashfs-root that it makes",
                file.string());
}

// For a pack that serves any Windows program.
fs::path only_program_in(const fs::path& folder, const Pack& pack) {
  Names programs;
  for (const fs::path& file : folder.empty() ? std::vector<fs::path>() : os::list_folder(folder)) {
    if (is_windows_program(file.filename().string())) programs.push_back(file.filename().string());
  }
  if (programs.size() == 1) return folder / programs[0];
  if (!programs.empty())
    throw Error("{} has several programs ({}): pass --game-dir with the game's own", folder.string(),
                join(programs));
  throw Error("{} is not installed{}: pass --game-dir with the game's folder", pack.name,
              folder.empty() ? "" : " in " + folder.string());
}

fs::path find_program(const Pack& pack, const fs::path& game_dir) {
  refuse_packed(game_dir);
  if (!game_dir.empty() && can_be_run(game_dir)) return game_dir;
  if (pack.program.name.starts_with('*')) return only_program_in(game_dir, pack);
  for (const Names& names : {pack.program.names, pack.program.other_names}) {
    if (const auto found = search(names, game_dir.empty() ? usual_folders(pack) : folders_below(game_dir, pack)))
      return *found;
  }
  throw Error("{} is not installed{}: {}{}", pack.name, game_dir.empty() ? "" : " in " + game_dir.string(),
              pack.program.how_to_get.empty() ? "" : fmt::format("get it with `{}`, or ", pack.program.how_to_get),
              pack.program.content.empty()
                  ? fmt::format("pass --game-dir with the folder that holds {}", pack.program.name)
                  : fmt::format("put {} on the PATH", pack.program.name));
}

// Its own, unless the user has named a folder, and has the very same build installed, which may tell more.
fs::path engine_of(const Pack& pack, const OwnEngine& engine, const fs::path& game_dir) {
  const fs::path own = ShippedGame::find(engine, os::normal_path(game_dir)).program;
  if (own.empty()) return find_program(pack, {});
  const bool may_swap = engine.prefers_installed && fs::is_directory(game_dir);
  const std::string build = may_swap ? ask_for_build(pack, own, {}) : "";
  for (const std::string& name : build.empty() ? Names() : pack.program.names) {
    const auto installed = search({name}, usual_folders(pack));
    if (installed && ask_for_build(pack, fs::canonical(*installed), {}) == build) return *installed;
  }
  return own;
}

}  // namespace

std::optional<fs::path> fused_program(const fs::path& game_dir) {
  refuse_packed(game_dir);
  std::vector<fs::path> files{game_dir};
  for (const char* folder : {"bin", "usr/bin"}) {
    if (fs::exists(game_dir / "AppRun"))
      std::ranges::move(os::list_folder(game_dir / folder), std::back_inserter(files));
  }
  std::erase_if(files, [](const fs::path& file) {
    return !os::is_program(file) || !os::read_file(file, 4).starts_with("\177ELF");
  });
  return files.size() == 1 ? std::optional(files.front()) : std::nullopt;
}

fs::path program_to_start(const Pack& pack, const fs::path& game_dir) {
  if (pack.program.content.empty()) return find_program(pack, game_dir);
  if (pack.program.own && fs::exists(game_dir)) return engine_of(pack, *pack.program.own, game_dir);
  const std::optional<fs::path> fused = game_dir.empty() ? std::nullopt : fused_program(game_dir);
  return fused ? *fused : find_program(pack, {});
}

std::optional<fs::path> find_graphics_program(const Pack& pack, const fs::path& program) {
  std::vector<fs::path> folders = usual_folders(pack);
  folders.insert(folders.begin(), program.parent_path());
  return search(pack.launch.graphics_programs, folders);
}

bool has_x_server() { return search({os::x_server}, os::program_folders()).has_value(); }

}  // namespace modproof
