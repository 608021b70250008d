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
  fs::path source;  // in the author's folder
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

// The entries of the addon that the game needs; none for all of them.
Names parts_of(const Addon& addon, const Pack& pack) {
  const bool is_whole = std::ranges::any_of(
      pack.addon_folders, [&](const AddonFolder& kind) { return kind.takes_any || kind.is_marked(addon.folder); });
  return is_whole ? Names() : names_of(pack.addon_folders);
}

// Makes `target` a real folder of links to the entries of `original`, so that one of them can be replaced.
void open_up(const os::Territory& own, const fs::path& target, const fs::path& original) {
  if (fs::is_symlink(target)) own.remove(target);
  if (fs::exists(target)) return;
  own.make_folder(target);
  for (const fs::path& entry : os::list_folder(original)) own.link(entry, target / entry.filename());
}

// Every folder on the way is opened up first, so nothing is ever written through a link.
fs::path make_way(const os::Territory& own, const fs::path& root, const fs::path& original,
                  const fs::path& relative) {
  fs::path way;
  for (const fs::path& part : relative.parent_path()) {
    way /= part;
    open_up(own, root / way, original.empty() ? original : original / way);
  }
  own.remove(root / relative);  // a fixture may hold an older copy of the addon
  return root / relative;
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

std::vector<Delivery::Parcel> Delivery::deliver(const std::vector<const Addon*>& addons) {
  std::vector<Parcel> parcels;
  for (const Addon* addon : addons) {
    require_loadable(*addon, pack);
    parcels.push_back({.source = addon->folder});
  }
  const auto copy_of = [&](const Item& item) {
    const AddonCopy* copy = copies.of(*item.addon);
    const fs::path& folder =
        (copy != nullptr ? *copy : copies.make(*item.addon, parts_of(*item.addon, pack))).folder();
    return item.source == item.addon->folder ? folder : folder / item.source.lexically_relative(item.addon->folder);
  };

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
        parcels[i].content.push_back({{"folder", kind.name},
                                      {"name", relative.generic_string()},
                                      {"replaces", !original.empty() && fs::exists(original / relative)}});
      }
    }
    if (pack.is_for_windows) items = as_spelt_in(original.empty() ? root : original, items);

    const bool is_among_players = !is_in_sandbox(kind.to) && (original.empty() || original == root);
    const fs::path own_root = is_among_players || is_in_sandbox(kind.to) ? root : in_place.clear(root);
    if (!is_among_players) open_up(sandbox, own_root, original);
    for (const auto& [relative, item] : items) {
      fs::path place;
      if (!is_among_players) {
        place = make_way(sandbox, own_root, original, relative);
      } else if (!in_place.is_at(item.source, root / relative)) {
        place = in_place.clear(root / relative);
      } else if (item.source == item.addon->folder && os::can_cover()) {
        const auto number = static_cast<std::size_t>(std::ranges::find(addons, item.addon) - addons.begin());
        parcels[number].source = sandbox.root() / "sources" / std::to_string(number + 1);
        place = in_place.hide(item.source, parcels[number].source, output);
      } else {
        continue;  // it is there already, and its author may be at work in it
      }
      sandbox.share(copy_of(item), place);
      places.push_back(root / relative);
    }
  }
  return parcels;
}

}  // namespace modproof
