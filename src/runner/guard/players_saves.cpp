#include "runner/guard/players_saves.hpp"

#include <algorithm>
#include <ranges>

#include "os/files/files.hpp"
#include "runner/installation/steam_saves.hpp"

namespace modproof {
namespace {

constexpr const char* on_request = "on request";

}  // namespace

PlayersSaves::PlayersSaves(const Pack& pack, const Installation& game, const fs::path& store,
                           const std::string& own_folder)
    : store_(backups_of(pack.id, store)) {
  for (const std::string& folder : pack.saves.players)
    folders_.push_back(os::normal_path(fs::path(expand(folder, game.folders)) / own_folder));
  if (folders_.empty()) {
    throw Error("the {} pack does not say where the player's saves are: give its game.json \"players_saves\"",
                pack.id);
  }
  // People move a large save to another disk, and leave a link. Deeper links are more often to their work.
  for (const fs::path& folder : std::vector(folders_)) {
    for (const fs::path& entry : os::list_folder(folder)) {
      if (!fs::is_symlink(entry) || !fs::exists(entry)) continue;
      const fs::path target = os::normal_path(entry);
      const auto overlaps = [&](const fs::path& known) {
        return os::is_within(target, known) || os::is_within(known, target);
      };
      if (std::ranges::none_of(folders_, overlaps)) folders_.push_back(target);
    }
  }
  restorable_ = folders_;
  std::ranges::move(steam_saves(pack), std::back_inserter(folders_));
  for (const std::string& place : pack.saves.guarded)
    restorable_.push_back(os::normal_path(expand(place, game.folders)));
}

std::optional<Backup> PlayersSaves::back_up(Occasion occasion) const {
  const bool is_asked_for = occasion == Occasion::on_request;
  if (std::ranges::none_of(folders_, [](const fs::path& folder) { return fs::exists(folder); }))
    return std::nullopt;
  const std::vector<Backup> earlier = backups();
  if (!earlier.empty() && (earlier.back().reason == on_request || !is_asked_for) &&
      std::ranges::equal(earlier.back().places, folders_, {},
                         [](const Backup::Place& place) { return fs::path(place.path); }) &&
      earlier.back().changed().empty() && earlier.back().is_whole()) {
    return earlier.back();
  }
  return Backup::take(next_backup_folder(store_), folders_, is_asked_for ? on_request : "before a suite");
}

bool PlayersSaves::covers(const fs::path& place) const {
  return std::ranges::find(restorable_, place) != restorable_.end();
}

Backup PlayersSaves::find(const std::string& name) const {
  if (!name.empty() && Backup::is_in(name)) return Backup::load(fs::absolute(name)).narrowed_to(folders_);
  const auto has_these_saves = [&](const Backup::Place& place) {
    return covers(place.path) || os::is_within(folders_.front(), place.path);
  };
  const std::vector<Backup> all = backups();
  for (const Backup& backup : std::views::reverse(all)) {
    const bool is_usual = backup.reason == on_request && std::ranges::any_of(backup.places, has_these_saves);
    if (name.empty() ? is_usual || backup.places.empty() : backup.folder.filename() == name)
      return Backup::load(backup.folder).narrowed_to(folders_);
  }
  throw Error(
      "there is no backup {} in {}: `modproof saves list` shows them, and `modproof saves backup` makes one",
      name.empty() ? "of " + folders_.front().string() : name, store_.string());
}

// A backup is a file that anybody may have edited, so it decides nothing about where modproof writes.
std::optional<Backup> PlayersSaves::restore(const Backup& backup) const {
  const auto is_ours = [&](const fs::path& path) { return covers(path); };
  if (std::ranges::none_of(backup.places, is_ours, &Backup::Place::path)) {
    throw Error(
        "{} is no backup of {}: pass the --game and --game-dir that it was made with, or copy its files/ by hand",
        backup.folder.string(), folders_.front().string());
  }
  std::vector<fs::path> changed = backup.changed();
  std::erase_if(changed, std::not_fn(is_ours));
  if (changed.empty()) return std::nullopt;
  if (!backup.is_whole())
    throw Error("the backup {} is damaged, so nothing is restored: choose another", backup.folder.string());
  Backup replaced = Backup::take(next_backup_folder(store_), changed, "before a restore");
  backup.put_back(changed);
  return replaced;
}

}  // namespace modproof
