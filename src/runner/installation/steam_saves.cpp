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

}  // namespace

std::vector<fs::path> steam_saves(const Pack& pack) {
  std::vector<fs::path> folders;
  const bool may_have_some =
      pack.saves.are_with_steam || (pack.program.is_steams && !pack.program.steam_app.empty());
  for (const fs::path& steam : may_have_some ? os::steam_folders() : std::vector<fs::path>()) {
    for (const fs::path& account : os::list_folder(steam / "userdata")) {
      const fs::path saves = os::normal_path(account / pack.program.steam_app / "remote");
      if (!os::list_folder(saves).empty() && std::ranges::find(folders, saves) == folders.end())
        folders.push_back(saves);
    }
  }
  return folders;
}

std::optional<std::string> risk_to_steam_saves(const Pack& pack) {
  const std::optional<std::string> signed_in = os::steam_account();
  if (signed_in && signed_in == os::variable("MODPROOF_SPARE_STEAM_ACCOUNT")) return std::nullopt;
  for (const fs::path& saves : steam_saves(pack)) {
    if (signed_in && saves.parent_path().parent_path().filename() != *signed_in) continue;
    if (is_kept_from_steam()) break;
    return fmt::format(
        "refused: {} could change the saves in {}, which are not redirected, and cannot be put back behind Steam: "
        "{}sign "
        "Steam in with a spare account and set MODPROOF_SPARE_STEAM_ACCOUNT to the number of its folder in "
        "userdata",
        pack.name, saves.string(), pack.telemetry ? "start it yourself and pass --attach, or " : "");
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
