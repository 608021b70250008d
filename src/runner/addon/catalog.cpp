#include "runner/addon/catalog.hpp"

#include <algorithm>

#include "os/files.hpp"

namespace modproof {

const Addon& AddonCatalog::add(Addon addon) {
  const Addon& known = addons_.try_emplace(addon.id, addon).first->second;
  if (known.folder != addon.folder) {
    throw Error("{} and {} have the same id, {}: change one, or run them apart", known.folder.string(),
                addon.folder.string(), addon.id);
  }
  return known;
}

void AddonCatalog::consider(const fs::path& folder) {
  if (!Addon::has_manifest(folder) && !Addon::looks_made_for(folder, pack_)) return;
  try {
    const Addon addon = Addon::load(folder);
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
    if (Addon::has_manifest(place)) consider(place);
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

const Addon* AddonCatalog::find(const std::string& id) {
  if (!addons_.contains(id) && !searched_) search();
  const auto found = addons_.find(id);
  return found == addons_.end() ? nullptr : &found->second;
}

void AddonCatalog::visit(const Addon::Requirement& wanted, const std::string& by, std::vector<const Addon*>& seen,
                         std::vector<const Addon*>& ordered) {
  const Addon* addon = find(wanted.id);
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
