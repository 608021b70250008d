#include "runner/installation/steam_saves.hpp"

#include "os/files/files.hpp"
#include "os/process/process.hpp"
#include "os/system.hpp"

namespace modproof {
namespace {

// A game that can neither write to Steam's folders nor reach its client is harmless.
bool is_kept_from_steam() {
  const os::Confinement held = os::probe_confinement();
  return held.fence == "landlock" && held.network != "open";
}

// The game's folder of each account.
std::vector<fs::path> user_data(const Pack& pack) {
  std::vector<fs::path> folders;
  const bool may_have_some =
      pack.saves.are_with_steam || (pack.program.is_steams && !pack.program.steam_app.empty());
  for (const fs::path& steam : may_have_some ? os::steam_folders() : std::vector<fs::path>()) {
    for (const fs::path& account : os::list_folder(steam / "userdata")) {
      const fs::path own = os::normal_path(account / pack.program.steam_app);
      if (std::ranges::find(folders, own) == folders.end()) folders.push_back(own);
    }
  }
  return folders;
}

// Steam lists there each file that it uploads, also from the game's own folders.
bool has_files_in_cloud(const fs::path& own) {
  const fs::path list = own / "remotecache.vdf";
  return fs::is_regular_file(list) && os::read_file(list).find("\"root\"") != std::string::npos;
}

}  // namespace

std::vector<fs::path> steam_saves(const Pack& pack) {
  std::vector<fs::path> folders;
  for (const fs::path& own : user_data(pack)) {
    if (!os::list_folder(own / "remote").empty()) folders.push_back(own / "remote");
  }
  return folders;
}

std::optional<std::string> risk_to_steam_saves(const Pack& pack) {
  const std::optional<std::string> signed_in = os::steam_account();
  if (signed_in && signed_in == os::variable("MODPROOF_SPARE_STEAM_ACCOUNT")) return std::nullopt;
  for (const fs::path& own : user_data(pack)) {
    const bool has_saves = !os::list_folder(own / "remote").empty();
    if ((signed_in && own.parent_path().filename() != *signed_in) || !(has_saves || has_files_in_cloud(own)))
      continue;
    if (is_kept_from_steam()) break;
    return fmt::format(
        "refused: {} could change the saves in {}, which are not redirected, and cannot be put back behind Steam: "
        "{}sign Steam in with a spare account and set MODPROOF_SPARE_STEAM_ACCOUNT to the number of its folder in "
        "userdata",
        pack.name, has_saves ? (own / "remote").string() : "Steam Cloud",
        pack.telemetry ? "start it yourself and pass --attach, or " : "");
  }
  return std::nullopt;
}

std::optional<std::string> note_on_steam_saves(const Pack& pack) {
  if (!pack.program.is_steams) return std::nullopt;
  return fmt::format("saves that the game hands to Steam's client are not redirected: {}",
                     is_kept_from_steam() ? "it cannot reach Steam here, so it neither finds nor keeps any"
                                          : "Steam writes those itself, and may upload them");
}

}  // namespace modproof
