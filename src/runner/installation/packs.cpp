#include "runner/installation/packs.hpp"

#include "os/files/files.hpp"
#include "os/process/process.hpp"
#include "os/system.hpp"

namespace modproof {

fs::path tools_folder() { return os::program_path().parent_path().parent_path() / "lib" / "modproof"; }

fs::path host_library(const Pack& pack) {
  return tools_folder() / fmt::format("libmodproof-host{}", pack.library_suffix());
}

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

}  // namespace modproof
