#include "runner/addon/catalog.hpp"

#include <algorithm>

#include "os/files.hpp"

namespace modproof {

const Addon& AddonCatalog::add(Addon addon) {
  addon.read_games_manifests(pack_);
  const Addon& known = addons_.try_emplace(addon.id, addon).first->second;
  if (known.folder != addon.folder) {
    throw Error("{} and {} have the same id, {}: change one, or run them apart", known.folder.string(),
                addon.folder.string(), addon.id);
  }
  named_.push_back(&known);
  return known;
}

void AddonCatalog::consider(const fs::path& folder) {
  std::error_code unreadable;
  if (!Addon::has_manifest(folder) && !Addon::looks_made_for(folder, pack_) &&
      !fs::is_directory(folder / "native", unreadable))
    return;
  try {
    Addon addon = Addon::load(folder);
    addon.read_games_manifests(pack_);
    if (addon.game.empty() || addon.game == pack_.id) addons_.try_emplace(addon.id, addon);
  } catch (const std::exception& error) {
    // A neighbour's broken manifest matters only to a test that asks for it.
    unreadable_[folder.filename().string()] = error.what();
  }
}

void AddonCatalog::search() {
  searched_ = true;
  std::vector<fs::path> parents = places_;
  for (const auto& [id, addon] : addons_) parents.push_back(addon.folder.parent_path());
  parents.insert(parents.end(), installed_.begin(), installed_.end());
  for (const fs::path& place : places_) {
    const auto marks = [&](const AddonFolder& kind) { return kind.is_marked(place); };
    if (Addon::has_manifest(place) || std::ranges::any_of(pack_.addon_folders, marks)) consider(place);
  }
  // One with a manifest wins over a folder that merely has the name.
  for (const bool with_manifest : {true, false}) {
    for (const fs::path& parent : parents) {
      for (const fs::path& folder : os::list_folder(parent)) {
        if (Addon::has_manifest(folder) == with_manifest) consider(folder);
      }
    }
  }
}

const Addon* AddonCatalog::known(const std::string& id) const {
  if (const auto found = addons_.find(id); found != addons_.end()) return &found->second;
  for (const auto& entry : addons_) {
    if (std::ranges::find(entry.second.members, id) != entry.second.members.end()) return &entry.second;
  }
  return nullptr;
}

const Addon* AddonCatalog::find(const std::string& id) {
  if (known(id) == nullptr && !searched_) search();
  if (const Addon* addon = known(id)) return addon;
  const auto by_folder = std::ranges::find_if(addons_, [&](const auto& entry) {
    return entry.second.folder.filename() == id && !Addon::has_manifest(entry.second.folder);
  });
  return by_folder == addons_.end() ? nullptr : &by_folder->second;
}

bool AddonCatalog::is_built_in(const std::string& id) {
  if (!built_in_) {
    built_in_.emplace();
    for (const fs::path& parent : built_in_folders_) {
      for (const fs::path& folder : os::list_folder(parent)) {
        Addon addon{.folder = folder, .id = folder.filename().string()};
        try {
          addon.read_games_manifests(pack_);
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the game could not load that one either
        }
        built_in_->insert(addon.members.begin(), addon.members.end());
      }
    }
  }
  return built_in_->empty() || built_in_->contains(id);
}

void AddonCatalog::visit(const Addon::Requirement& wanted, const std::string& by, std::vector<const Addon*>& seen,
                         std::vector<const Addon*>& ordered) {
  // The game's own is what a player has, unless that very addon is under test.
  const bool is_under_test = std::ranges::find(named_, known(wanted.id)) != named_.end();
  if (wanted.may_be_built_in && !is_under_test && is_built_in(wanted.id) && !built_in_->empty()) return;
  const Addon* addon = find(wanted.id);
  if (addon == nullptr && wanted.may_be_built_in && is_built_in(wanted.id)) return;
  if (addon == nullptr) {
    Names known;
    for (const auto& entry : addons_) known.push_back(entry.first);
    std::string hint = "not found: put it beside this addon, or pass --addon-path";
    if (const auto meant = near_miss(wanted.id, known)) hint = fmt::format("not found: did you mean {}?", *meant);
    if (const auto broken = unreadable_.find(wanted.id); broken != unreadable_.end()) hint = broken->second;
    throw Unavailable("unavailable: {}: needs the addon {} ({})", by, wanted.id, hint);
  }
  if (!version_satisfies(addon->version, wanted.version)) {
    throw Unavailable("unavailable: {}: needs the addon {} {} ({} has {})", by, wanted.id, wanted.version,
                      addon->folder.string(), addon->version.empty() ? "no version" : addon->version);
  }
  if (std::ranges::find(seen, addon) != seen.end()) return;
  seen.push_back(addon);
  for (const Addon::Requirement& requirement : addon->requirements) visit(requirement, addon->id, seen, ordered);
  ordered.push_back(addon);
}

std::vector<const Addon*> AddonCatalog::resolve(const Names& ids) {
  // Sorted, so that the order in which a test names its addons does not make another start.
  Names sorted = ids;
  std::ranges::sort(sorted);
  std::vector<const Addon*> seen;
  std::vector<const Addon*> ordered;
  for (const std::string& id : sorted) visit({id, ""}, "addons", seen, ordered);
  return ordered;
}

}  // namespace modproof
