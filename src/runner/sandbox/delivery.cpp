#include "runner/sandbox/delivery.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <map>

#include "os/files.hpp"
#include "os/territory.hpp"

namespace modproof {
namespace {

struct Item {
  const Addon* addon;
  fs::path source;
};

// By their path below the folder that they go to.
using Items = std::map<fs::path, Item>;

bool is_hidden(const fs::path& relative) {
  return std::ranges::any_of(relative, [](const fs::path& part) { return part.string().starts_with('.'); });
}

std::vector<std::pair<fs::path, fs::path>> offered_by(const Addon& addon, const AddonFolder& kind,
                                                      const Pack& pack) {
  std::vector<std::pair<fs::path, fs::path>> offered;
  // The folders of an addon that goes somewhere whole are its own affair.
  const auto whole = std::ranges::find_if(pack.addon_folders, [&](const AddonFolder& other) {
    return other.takes_any || other.is_marked(addon.folder);
  });
  if (whole != pack.addon_folders.end() && &*whole == &kind) offered.emplace_back(addon.id, addon.folder);
  if (whole != pack.addon_folders.end()) return offered;
  const fs::path folder = addon.folder / kind.name;
  if (!kind.over.empty()) {
    // A link to a folder counts as that folder: left as a link, it would hide the game's files of that name.
    if (!fs::is_directory(folder)) return offered;
    for (const auto& entry :
         fs::recursive_directory_iterator(folder, fs::directory_options::follow_directory_symlink)) {
      if (!entry.is_directory()) offered.emplace_back(entry.path().lexically_relative(folder), entry.path());
    }
    std::ranges::sort(offered);
  } else {
    for (const fs::path& entry : os::list_folder(folder)) {
      if (fs::is_directory(entry)) offered.emplace_back(entry.filename(), entry);
    }
  }
  std::erase_if(offered, [](const auto& item) { return is_hidden(item.first); });

  return offered;
}

bool requires_addon(const Addon& addon, const Addon& other) {
  return std::ranges::find(addon.requirements, other.id, &Addon::Requirement::id) != addon.requirements.end();
}

// Makes `target` a real folder of links to the entries of `original`, so that one of them can be replaced.
void open_up(const os::Territory& own, const fs::path& target, const fs::path& original) {
  if (fs::is_symlink(target)) own.remove(target);
  if (!fs::create_directories(target)) return;
  for (const fs::path& entry : os::list_folder(original)) own.link(entry, target / entry.filename());
}

// Every folder on the way is opened up first, so nothing is ever written through a link.
void place(const os::Territory& own, const fs::path& root, const fs::path& original, const fs::path& relative,
           const fs::path& source) {
  fs::path way;
  for (const fs::path& part : relative.parent_path()) {
    way /= part;
    open_up(own, root / way, original / way);
  }
  own.remove(root / relative);  // a fixture may hold an older copy of the addon
  own.link(source, root / relative);
}

// Among the player's own files. An addon that is there already stays.
void link_in_place(Items items, const fs::path& root, InPlace& in_place) {
  std::erase_if(items, [&](const auto& item) {
    return os::normal_path(root / item.first) == os::normal_path(item.second.source);
  });
  std::vector<fs::path> places;
  for (const auto& [relative, item] : items) places.push_back(root / relative);
  in_place.clear(places);
  for (const auto& [relative, item] : items)
    os::Territory(os::normal_path(root)).link(item.source, root / relative);
}

// Windows takes names that differ only in case for one, and so must a game under Wine.
Items as_spelt_in(const fs::path& root, const Items& items) {
  Items result;
  for (const auto& [relative, item] : items) {
    fs::path way;
    for (const fs::path& part : relative) {
      const std::vector<fs::path> entries = os::list_folder(root / way);
      const auto found = std::ranges::find_if(
          entries, [&](const fs::path& entry) { return boost::iequals(entry.filename().string(), part.string()); });
      way /= found != entries.end() ? found->filename() : part;
    }
    result[way] = item;
  }
  return result;
}

void require_loadable(const Addon& addon, const Pack& pack) {
  if (!addon.has_content(pack)) {
    Names read = names_of(pack.addon_folders);
    read.emplace_back("native");
    for (const fs::path& entry : os::list_folder(addon.folder)) {
      if (const auto meant = near_miss(entry.filename().string(), read); meant && fs::is_directory(entry)) {
        throw Error("the addon {} did not load: the game reads {}/, not {}/", addon.id, *meant,
                    entry.filename().string());
      }
    }
  }
  if (addon.mods(pack).empty() && !os::list_folder(addon.folder / "native").empty()) {
    throw Error("the addon {} did not load: {} holds no library (*{}): build the mod first", addon.id,
                (addon.folder / "native").string(), pack.library_suffix());
  }
}

}  // namespace

std::vector<Json> deliver_addons(const Pack& pack, const std::vector<const Addon*>& addons,
                                 const Placeholders& placeholders, InPlace& in_place) {
  std::vector<Json> contents(addons.size(), Json::array());
  for (const Addon* addon : addons) require_loadable(*addon, pack);
  for (const AddonFolder& kind : pack.addon_folders) {
    const fs::path root = expand(kind.to, placeholders);
    const fs::path original = expand(kind.over, placeholders);
    Items items;
    for (std::size_t i = 0; i < addons.size(); ++i) {
      for (const auto& [relative, source] : offered_by(*addons[i], kind, pack)) {
        const Item hidden = std::exchange(items[relative], {addons[i], source});
        if (hidden.addon != nullptr && !requires_addon(*addons[i], *hidden.addon)) {
          throw Error("the addon {} did not load: {} also has {}/{}; to override it on purpose, require it",
                      hidden.addon->id, addons[i]->id, kind.name, relative.generic_string());
        }

        contents[i].push_back({{"folder", kind.name},
                               {"name", relative.generic_string()},
                               {"replaces", !original.empty() && fs::exists(original / relative)}});
      }
    }
    if (pack.is_for_windows) items = as_spelt_in(original.empty() ? root : original, items);
    if (!is_in_sandbox(kind.to) && (original.empty() || original == root)) {
      link_in_place(std::move(items), root, in_place);
      continue;
    }
    if (!is_in_sandbox(kind.to)) in_place.clear({root});
    const os::Territory own(root);
    open_up(own, root, original);
    for (const auto& [relative, item] : items) place(own, root, original, relative, item.source);
  }
  return contents;
}

}  // namespace modproof
