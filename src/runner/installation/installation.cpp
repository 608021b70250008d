#include "runner/installation/installation.hpp"

#include <algorithm>
#include <fstream>

#include "os/code/image.hpp"
#include "os/code/library.hpp"
#include "os/code/symbols.hpp"
#include "os/files/files.hpp"
#include "os/process/process.hpp"
#include "os/system.hpp"
#include "runner/addon/versions.hpp"
#include "runner/installation/builds.hpp"
#include "runner/installation/programs.hpp"
#include "runner/installation/shipped_game.hpp"
#include "runner/installation/steam_saves.hpp"
#include "runner/installation/wine.hpp"

namespace modproof {
namespace {

bool needs_wine(const Pack& pack) { return pack.program.is_for_windows && !os::is_windows; }

// It will name a folder that is emptied, so it must be a plain name.
std::string read_stored_name(const StoredName& stored, const fs::path& file) {
  std::ifstream bytes(file, std::ios::binary);
  std::uint32_t offset = 0;
  std::array<char, 256> name{};
  bytes.seekg(stored.pointer_at).read(reinterpret_cast<char*>(&offset), sizeof offset);
  bytes.seekg(offset).getline(name.data(), name.size(), '\0');
  if (!bytes || !Pattern(R"(\A[^\x00-\x1f/\\:*?"<>|]*[^\x00-\x20/\\:*?"<>|.]\z)").found_in(name.data())) {
    throw Error("the name of the {} cannot be read from {}, so the game's saves cannot be found and guarded",
                stored.name, file.string());
  }
  return name.data();
}

Placeholders users_folders() {
  return {{"user_home", os::user_home_folder().string()},
          {"user_data", os::user_data_folder().string()},
          {"user_config", os::user_config_folder().string()},
          {"user_documents", os::user_documents_folder().string()}};
}

// The program, and the placeholders that follow from where it is.
std::pair<fs::path, Placeholders> locate(const Pack& pack, const fs::path& game_dir) {
  const fs::path program = fs::canonical(program_to_start(pack, game_dir));
  Placeholders folders = needs_wine(pack) ? users_folders_in(wine_for(program).prefix) : users_folders();
  folders.insert({{"game", program.parent_path().string()}, {"pack", pack.folder.string()}});
  for (const auto& [name, candidates] : pack.folders) {
    const auto found = std::ranges::find_if(
        candidates, [&](const std::string& candidate) { return fs::is_directory(expand(candidate, folders)); });
    if (found == candidates.end()) {
      throw Error("{} at {} has no {} folder: install {}", pack.name, program.string(), name,
                  pack.foreign_host ? name + " there" : "it again");
    }
    folders[name] = os::normal_path(expand(*found, folders)).string();
  }
  for (const StoredName& stored : pack.files.stored_names)
    folders[stored.name] = read_stored_name(stored, expand(stored.file, folders));
  return {program, folders};
}

// A `*` stands for each subfolder, and the folders that need an unknown placeholder are left out.
std::vector<fs::path> expand_folders(const Names& patterns, const Placeholders& placeholders) {
  std::vector<fs::path> all;
  for (const std::string& pattern : patterns) {
    const std::size_t star = pattern.find("/*/");
    try {
      const fs::path start = expand(pattern.substr(0, star), placeholders);
      if (star == std::string::npos) all.push_back(start);
      for (const fs::path& folder : star == std::string::npos ? std::vector<fs::path>() : os::list_folder(start)) {
        all.push_back(folder / pattern.substr(star + 3));
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the game is not installed
    }
  }
  return all;
}

Placeholders known_folders(const Pack& pack, const fs::path& game_dir) {
  try {
    return locate(pack, game_dir).second;
  } catch (const Error&) {
    return users_folders();
  }
}

}  // namespace

std::vector<fs::path> installed_addon_folders(const Pack& pack, const fs::path& game_dir) {
  return expand_folders(pack.addons.installed, known_folders(pack, game_dir));
}

std::vector<fs::path> built_in_addon_folders(const Pack& pack, const fs::path& game_dir) {
  return expand_folders(pack.addons.built_in, known_folders(pack, game_dir));
}

std::vector<fs::path> files_that_declare_settings(const Pack& pack, const fs::path& game_dir) {
  const Names& patterns = pack.addons.settings.declared_in;
  return patterns.empty() ? std::vector<fs::path>() : expand_folders(patterns, known_folders(pack, game_dir));
}

Installation Installation::require(const Pack& pack, const fs::path& game_dir) {
  fs::path program;
  Placeholders folders;
  std::tie(program, folders) = locate(pack, game_dir);
  fs::path content = pack.program.content.empty() || game_dir.empty() ? fs::path() : os::normal_path(game_dir);
  const ShippedGame shipped =
      pack.program.own && fs::exists(content) ? ShippedGame::find(*pack.program.own, content) : ShippedGame();
  if (!pack.program.own && !content.empty() && fused_program(content)) content = program;
  folders["content"] = (shipped.folder.empty() ? content : shipped.folder).string();
  const fs::path real = fs::exists(set_aside(program)) ? set_aside(program) : program;
  std::vector<fs::path> libraries;
  for (const std::string& folder : pack.program.libraries) {
    // The loader knows the system's.
    const fs::path place = os::normal_path(expand(folder, folders));
    if (fs::is_directory(place) && !os::is_within(place, "/usr") && place != "/lib") libraries.push_back(place);
  }
  const Bindings::Sources sources{[&](const std::set<std::string>& names) { return os::find_symbols(real, names); },
                                  [&] { return ask_for_version(pack, real, libraries); }};
  return {program,
          folders,
          Bindings(pack.rows, real, pack.program.version_row, sources),
          content,
          needs_wine(pack) ? std::optional(wine_for(program)) : std::nullopt,
          libraries,
          shipped};
}

fs::path set_aside(const fs::path& program) {
  return program.parent_path() / (program.filename().string() + ".modproof");
}

std::string Installation::flags(const Pack& pack) const {
  const bool is_shipped = pack.folder == os::normal_path(tools_folder() / "games" / pack.id);
  fs::path game_dir = pack.program.content.empty() ? program.parent_path() : content;
  if (pack.program.name.starts_with('*')) game_dir = program;
  return fmt::format("--game {}{}", is_shipped ? pack.id : os::quoted_for_shell(pack.folder),
                     game_dir.empty() ? "" : " --game-dir " + os::quoted_for_shell(game_dir));
}

std::vector<fs::path> Installation::programs(const Pack& pack) const {
  std::vector<fs::path> all{program, set_aside(program)};
  if (const auto other =
          pack.launch.graphics_programs.empty() ? std::nullopt : find_graphics_program(pack, program)) {
    all.insert(all.end(), {fs::canonical(*other), set_aside(fs::canonical(*other))});
  }
  return all;
}

std::string Installation::describe() const {
  return fmt::format("{}{}at {}", bindings.version(), bindings.version().empty() ? "" : " ", program.string());
}

fs::path Installation::program_for(const Pack& pack, bool graphics) const {
  if (!pack.program.content.empty() && !fs::exists(content)) {
    throw Error(
        "{}{} needs a game to run: pass --game-dir with {}, or name it as \"game_dir\" in the addon's "
        "modproof.json",
        content.empty() ? "" : content.string() + " does not exist, and ", pack.name, pack.program.content);
  }
  if (!graphics || pack.launch.graphics_programs.empty()) return program;
  if (const auto found = find_graphics_program(pack, program)) return fs::canonical(*found);
  throw Error("graphics need {}: run `{}`", pack.launch.graphics_programs.front(), pack.launch.how_to_get_graphics);
}

std::optional<Installation> Installation::find(const Pack& pack, const fs::path& game_dir) {
  try {
    return require(pack, game_dir);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<std::string> lack_to_start(const Pack& pack, const Installation& game) {
  if (!fs::exists(host_library(pack))) {
    return fmt::format("{} is missing: {}", host_library(pack).string(),
                       game.wine ? "build it with scripts/build-windows" : "build modproof again");
  }
  if (auto risk = risk_to_steam_saves(pack)) return risk;
  if (const std::string& version = game.bindings.version();
      !pack.program.versions.empty() && (version.empty() || !version_satisfies(version, pack.program.versions))) {
    return fmt::format("{} is {} {}, and modproof works with {}", game.program.string(), pack.name,
                       version.empty() ? "of no version that it tells" : version, pack.program.versions);
  }
  if (pack.program.is_for_windows && pack.has_our_host() &&
      os::Image(game.program).kind() != os::Image::Kind::windows) {
    return fmt::format("{} is no program for 64-bit Windows, so the host cannot be loaded into it",
                       game.program.string());
  }
  if (!game.wine) return std::nullopt;
  if (!os::is_program(game.wine->loader))
    return "a Windows game needs Wine: run `sudo apt install wine wine64`, or set WINE to its loader";
  if (!fs::exists(game.wine->prefix / "system.reg")) {
    return fmt::format("{} is no Wine prefix: play the game once, or set WINEPREFIX to the prefix that it runs in",
                       game.wine->prefix.string());
  }
  return std::nullopt;
}

Names missing_for_graphics(const Pack& pack, const std::optional<Installation>& game) {
  Names missing = pack.launch.graphics_libraries;
  std::erase_if(missing, os::Library::can_load);
  if ((needs_wine(pack) || (pack.launch.needs_x11 && !os::is_windows)) && !has_x_server())
    missing.emplace_back(os::x_server);
  if (!pack.launch.graphics_programs.empty() && !find_graphics_program(pack, game ? game->program : fs::path())) {
    missing.push_back(join(pack.launch.graphics_programs, " or "));
  }
  return missing;
}

std::optional<std::string> lack_of_graphics(const Pack& pack, const std::optional<Installation>& game) {
  const Names missing = missing_for_graphics(pack, game);
  if (missing.empty()) return std::nullopt;
  return fmt::format("unavailable: graphics: needs {} ({})", join(missing), pack.launch.how_to_get_graphics);
}

}  // namespace modproof
