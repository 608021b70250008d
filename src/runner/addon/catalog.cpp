#include "runner/addon/catalog.hpp"

#include <algorithm>

#include "os/files/files.hpp"
#include "runner/addon/zip_addon.hpp"

namespace modproof {

const Addon& AddonCatalog::add(Addon addon) {
  addon.adapt_to(pack_);
  const Addon& known = addons_.try_emplace(addon.id, addon).first->second;
  if (known.folder != addon.folder) {
    throw Error("{} and {} have the same id, {}: change one, or run them apart", known.folder.string(),
                addon.folder.string(), addon.id);
  }
  named_.push_back(&known);
  return known;
}

void AddonCatalog::follow_lock_of(const Addon& addon) {
  for (const auto& [id, pin] : read_lock(addon.folder)) {
    const Pin& first = lock_.try_emplace(id, pin).first->second;
    if (first.folder(id) != pin.folder(id)) {
      throw Error(
          "{} locks another version of {} than an addon beside it: run `modproof deps --update` on both, or run "
          "them apart",
          (addon.folder / lock_name).string(), id);
    }
    if (locked_.contains(id) || !fs::is_directory(pin.folder(id))) continue;
    locked_.emplace(id, Addon::load(pin.folder(id))).first->second.adapt_to(pack_);
  }
}

std::string AddonCatalog::add_by_path(const fs::path& folder, const std::string& id) {
  std::string key = os::normal_path(folder).generic_string();
  for (const Addon* addon : named_) {
    if (addon->folder == key) return addon->id;
  }
  if (by_path_.contains(key)) return key;
  Addon addon = Addon::load(folder);
  if (!id.empty()) addon.id = id;
  addon.adapt_to(pack_);
  if (!id.empty()) addon.id = id;
  addon.is_other_version = true;
  by_path_.emplace(key, std::move(addon));
  return key;
}

const Addon* AddonCatalog::without(const Addon& addon, const Names& ids) {
  const auto is_off = [&](const std::string& id) { return std::ranges::count(ids, id) > 0; };
  // A bundle may have the name of one of its mods.
  if (is_off(addon.id) && !addon.has_member(addon.id)) return nullptr;
  if (std::ranges::none_of(addon.members, is_off)) return &addon;
  Addon rest = addon;
  std::erase_if(rest.members, is_off);
  for (const Addon::Part& part : addon.parts) {
    if (is_off(part.id)) rest.switched_off.push_back(part.folder);
  }
  return rest.members.empty() ? nullptr : &reduced_.try_emplace({&addon, rest.members}, rest).first->second;
}

void AddonCatalog::consider(const fs::path& folder) {
  std::error_code unreadable;
  if (!is_zip(folder) && !Addon::has_manifest(folder) && !Addon::looks_made_for(folder, pack_) &&
      !fs::is_directory(folder / "native", unreadable) &&
      (std::ranges::count(places_, folder) == 0 || !Addon::own_game(folder, pack_, true)))
    return;
  try {
    Addon addon = Addon::load(folder);
    addon.adapt_to(pack_);
    if (addon.game.empty() || addon.game == pack_.id) addons_.try_emplace(addon.id, addon);
  } catch (const std::runtime_error& error) {
    // A neighbour's broken manifest matters only to a test that asks for it.
    unreadable_[(is_zip(folder) ? folder.stem() : folder.filename()).string()] = error.what();
  }
}

std::vector<fs::path> AddonCatalog::searched_folders() const {
  std::vector<fs::path> parents = places_;
  for (const Addon* addon : named_) parents.push_back(addon->folder.parent_path());
  parents.insert(parents.end(), installed_.begin(), installed_.end());
  return parents;
}

void AddonCatalog::search() {
  searched_ = true;
  const std::vector<fs::path> parents = searched_folders();
  for (const fs::path& place : places_) {
    if (is_zip(place) || Addon::has_manifest(place) || Addon::whole_kind(place, pack_) != nullptr ||
        Addon::own_game(place, pack_, true))
      consider(place);
  }
  // One with a manifest wins over a folder that merely has the name.
  for (const bool with_manifest : {true, false}) {
    for (const fs::path& parent : parents) {
      for (const fs::path& folder : os::list_folder(parent)) {
        if (Addon::has_manifest(folder) == with_manifest && !is_zip(folder)) consider(folder);
      }
    }
  }
}

// A folder of downloads has many, so only those are unpacked whose name has the id in it.
void AddonCatalog::search_archives(const std::string& id) {
  std::vector<fs::path> parents = places_;
  for (const Addon* addon : named_) parents.push_back(addon->folder.parent_path());
  for (const fs::path& parent : parents) {
    for (const fs::path& file : os::list_folder(parent)) {
      if (is_zip(file) && file.stem().string().find(id) != std::string::npos) consider(file);
    }
  }
}

const Addon* AddonCatalog::known(const std::string& id) const {
  if (const auto found = by_path_.find(id); found != by_path_.end()) return &found->second;
  for (const Addon* addon : chosen_by_path_) {
    if (addon->provides(id)) return addon;
  }
  // What is under test wins over any other copy.
  for (const Addon* addon : named_) {
    if (addon->id == id) return addon;
  }
  for (const Addon* addon : named_) {
    if (addon->has_member(id)) return addon;
  }
  if (const auto found = frameworks_.find(id); found != frameworks_.end()) return &found->second;
  if (const auto found = locked_.find(id); found != locked_.end()) return &found->second;
  for (const auto& entry : locked_) {
    if (entry.second.has_member(id)) return &entry.second;
  }
  if (const auto found = addons_.find(id); found != addons_.end()) return &found->second;
  for (const auto& entry : addons_) {
    if (entry.second.has_member(id)) return &entry.second;
  }
  return nullptr;
}

const Addon* AddonCatalog::find(const std::string& id) {
  // The pack's wins over one that is installed, which would run its tests unasked.
  const Framework* framework = find_named(pack_.addons.frameworks, id);
  if (framework != nullptr && !frameworks_.contains(id)) {
    Addon addon = Addon::load(pack_.folder / framework->folder);
    addon.adapt_to(pack_);
    frameworks_.emplace(id, std::move(addon));
  }
  if (known(id) == nullptr && !searched_) search();
  if (known(id) == nullptr) search_archives(id);
  if (const Addon* addon = known(id)) return addon;
  const auto by_folder = std::ranges::find_if(addons_, [&](const auto& entry) {
    return entry.second.folder.filename() == id && !Addon::has_manifest(entry.second.folder);
  });
  if (by_folder != addons_.end()) return &by_folder->second;
  if (!pack_.addons.launcher || !pack_.addons.launcher->own.found_in(id) || fault_of_name(id)) return nullptr;
  const fs::path nowhere = pack_.folder / "launcher" / id;
  return &addons_.emplace(id, Addon{.folder = nowhere, .root = nowhere, .id = id, .comes_with_launcher = true})
              .first->second;
}

const std::set<std::string>& AddonCatalog::built_in() {
  const auto [entry, is_new] = built_in_.try_emplace(base_);
  for (const fs::path& parent : is_new ? built_in_folders_ : std::vector<fs::path>()) {
    if (!base_.empty() && std::ranges::count(parent, fs::path(base_)) == 0) continue;
    for (const fs::path& folder : os::list_folder(parent)) {
      Addon addon{.folder = folder, .id = folder.filename().string()};
      try {
        addon.adapt_to(pack_);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the game could not load that one either
      }
      entry->second.insert(addon.members.begin(), addon.members.end());
    }
  }
  return entry->second;
}

const SettingTypes& AddonCatalog::games_settings() {
  if (games_settings_) return *games_settings_;
  SettingTypes& types = games_settings_.emplace();
  for (const fs::path& file : settings_files_) {
    std::error_code unreadable;
    if (fs::is_regular_file(file, unreadable)) types.merge(read_setting_types(os::read_file(file)));
  }
  return types;
}

}  // namespace modproof
