#include "runner/pack/installation.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/library.hpp"
#include "os/system.hpp"

namespace modproof {
namespace {

fs::path find_program(const Pack& pack, const fs::path& game_dir) {
  if (!game_dir.empty() && os::is_program(game_dir)) return game_dir;
  std::vector<fs::path> folders{game_dir, game_dir / "bin", game_dir / "games"};
  if (game_dir.empty()) {
    folders = os::program_folders();
    folders.insert(folders.end(), pack.program_folders.begin(), pack.program_folders.end());
  }
  for (const fs::path& folder : folders) {
    if (os::is_program(folder / pack.program)) return folder / pack.program;
  }
  throw Error("{} is not installed{}: {}{}", pack.name, game_dir.empty() ? "" : " in " + game_dir.string(),
              pack.how_to_get.empty() ? "" : fmt::format("get it with `{}`, or ", pack.how_to_get),
              fmt::format("pass --game-dir with the folder that holds {}", pack.program));
}

}  // namespace

fs::path tools_folder() { return os::program_path().parent_path().parent_path() / "lib" / "modproof"; }

fs::path host_library() { return tools_folder() / fmt::format("libmodproof-host{}", os::library_suffix); }

Pack find_pack(const std::string& id_or_folder) {
  const auto shipped = shipped_packs(tools_folder());
  if (const auto found = shipped.find(id_or_folder); found != shipped.end()) return Pack::load(found->second);
  if (fs::exists(fs::path(id_or_folder) / "game.json")) return Pack::load(id_or_folder);
  Names ids;
  for (const auto& entry : shipped) ids.push_back(entry.first);
  throw Error("{}; for another, pass --game with the folder of its pack", unknown_name("game", id_or_folder, ids));
}

std::vector<Pack> all_packs() {
  std::vector<Pack> packs;
  for (const auto& [id, folder] : shipped_packs(tools_folder())) packs.push_back(Pack::load(folder));
  return packs;
}

std::string expand(const std::string& text, const Placeholders& placeholders) {
  std::string result;
  std::size_t at = 0;
  for (std::size_t open = 0; (open = text.find('{', at)) != std::string::npos;) {
    const std::size_t close = text.find('}', open);
    const auto found = placeholders.find(text.substr(open + 1, close - open - 1));
    if (close == std::string::npos || found == placeholders.end()) {
      throw Error("the pack's \"{}\" has a placeholder that is not known there", text);
    }
    result.append(text, at, open - at).append(found->second);
    at = close + 1;
  }
  return result.append(text, at);
}

std::vector<fs::path> installed_addon_folders(const Pack& pack) {
  std::vector<fs::path> folders;
  folders.reserve(pack.installed_addons.size());
  for (const std::string& folder : pack.installed_addons) {
    folders.emplace_back(expand(folder, {{"user_data", os::user_data_folder().string()}}));
  }
  return folders;
}

Installation Installation::require(const Pack& pack, const fs::path& game_dir) {
  const fs::path program = fs::canonical(find_program(pack, game_dir));
  Placeholders folders{{"game", program.parent_path().string()}, {"pack", pack.folder.string()}};
  for (const auto& [name, candidates] : pack.folders) {
    const auto found = std::ranges::find_if(
        candidates, [&](const std::string& candidate) { return fs::is_directory(expand(candidate, folders)); });
    if (found == candidates.end()) {
      throw Error("{} at {} has no {} folder: install it again", pack.name, program.string(), name);
    }
    folders[name] = os::normal_path(expand(*found, folders)).string();
  }
  return {program, folders, Bindings(pack.rows, program, pack.version_row)};
}

std::optional<Installation> Installation::find(const Pack& pack, const fs::path& game_dir) {
  try {
    return require(pack, game_dir);
  } catch (const Error&) {
    return std::nullopt;
  }
}

Names missing_graphics_libraries(const Pack& pack) {
  Names missing = pack.graphics_libraries;
  std::erase_if(missing, os::Library::can_load);
  return missing;
}

}  // namespace modproof
