#include "runner/installation/steam_saves.hpp"

#include "os/files/files.hpp"
#include "os/process/process.hpp"
#include "os/system.hpp"

namespace modproof {

std::vector<fs::path> steam_saves(const Pack& pack) {
  std::vector<fs::path> folders;
  for (const fs::path& steam : pack.saves.are_with_steam ? os::steam_folders() : std::vector<fs::path>()) {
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
    // A game that can neither write there nor reach Steam is harmless.
    if (const os::Confinement held = os::probe_confinement(); held.fence == "landlock" && held.network != "open")
      break;
    return fmt::format(
        "refused: {} could change the saves in {}, which cannot be put back behind Steam: start it yourself and "
        "pass "
        "--attach, or sign Steam in with a spare account and set MODPROOF_SPARE_STEAM_ACCOUNT to the number of its "
        "folder in userdata",
        pack.name, saves.string());
  }
  return std::nullopt;
}

}  // namespace modproof
