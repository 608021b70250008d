#include "runner/sandbox/delivery.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <map>

#include "os/files/files.hpp"
#include "os/files/territory.hpp"

namespace modproof {
namespace {

struct Item {
  const Addon* addon;
  fs::path source;  // in the author's folder
};

// By their path below the folder that they go to.
using Items = std::map<fs::path, Item>;

bool requires_addon(const Addon& addon, const Addon& other) {
  return std::ranges::find(addon.requirements, other.id, &Addon::Requirement::id) != addon.requirements.end();
}

// The entries of its root that the game needs; none for all of them.
Names parts_of(const Addon& addon, const Pack& pack) {
  if (addon.goes_whole_as(pack) != nullptr) return {};
  Names parts = names_of(pack.addons.folders);
  parts.emplace_back("src");
  return parts;
}

// Some games read every file of a mod that has the right ending.
void remove_tests(const fs::path& copy) {
  for (const fs::path& entry : os::list_folder(copy)) {
    const std::string name = entry.filename().string();
    if (name == "tests" || name == "modproof.json" || name == "modproof.lock" || name.ends_with(".test.json"))
      os::Territory(copy).remove(entry);
  }
}

[[noreturn]] void refuse_clash(const Addon& hidden, const Addon& other, const fs::path& file) {
  throw Error("the addon {} did not load: {} also has {}; to override it on purpose, require it", hidden.id,
              other.id, file.generic_string());
}

// For a kind whose addons the game lays over each other.
void require_apart(const std::vector<const Addon*>& addons, const AddonFolder& kind, const Pack& pack,
                   const AddonCopies& copies) {
  static const Pattern paperwork(
      R"((\A|/)\.|\A(tests?|docs?)/|\.(md|test\.json)\z|\A((modproof|swofty)\.json|(?i:readme|licen[cs]e|copying|changelog|credits|screenshot|icon)[^/]*)\z)");
  std::map<fs::path, const Addon*> owners;
  for (const Addon* addon : addons) {
    if (addon->goes_whole_as(pack) != &kind) continue;
    const AddonCopy* copy = addons.size() > 1 ? copies.of(*addon) : nullptr;
    for (const fs::path& file : copy != nullptr ? os::list_files(copy->folder()) : std::vector<fs::path>()) {
      if (paperwork.found_in(file.generic_string()) || find_named(kind.markers, file.string()) != nullptr) continue;
      const Addon* hidden = std::exchange(owners[file], addon);
      if (hidden != nullptr && !requires_addon(*addon, *hidden)) refuse_clash(*hidden, *addon, file);
    }
  }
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

}  // namespace

std::vector<Delivery::Parcel> Delivery::deliver(const std::vector<const Addon*>& addons) {
  std::vector<Parcel> parcels;
  for (const Addon* addon : addons) parcels.push_back({.source = addon->root});
  const auto copy_of = [&](const Item& item) {
    const AddonCopy* copy = copies.of(*item.addon);
    const fs::path& folder =
        (copy != nullptr ? *copy : copies.make(*item.addon, parts_of(*item.addon, pack))).folder();
    fs::path own =
        item.source == item.addon->root ? folder : folder / item.source.lexically_relative(item.addon->root);
    if (!pack.addons.keeps_tests && fs::is_directory(own)) remove_tests(own);
    return own;
  };

  for (const AddonFolder& kind : pack.addons.folders) {
    const fs::path root = expand(kind.to, placeholders);
    const fs::path original = expand(kind.over, placeholders);
    Items items;
    std::map<std::string, fs::path> spellings;
    for (std::size_t i = 0; i < addons.size(); ++i) {
      for (const auto& [relative, source] : addons[i]->items_for(kind, pack)) {
        const std::string name = relative.generic_string();
        const fs::path& spelling =
            spellings.try_emplace(pack.program.is_for_windows ? boost::to_lower_copy(name) : name, relative)
                .first->second;
        const Item hidden = std::exchange(items[spelling], {addons[i], source});
        if (hidden.addon != nullptr && !requires_addon(*addons[i], *hidden.addon))
          refuse_clash(*hidden.addon, *addons[i], kind.name / relative);
        parcels[i].content.push_back({{"folder", kind.name},
                                      {"name", relative.generic_string()},
                                      {"replaces", !original.empty() && fs::exists(original / relative)}});
      }
    }
    if (pack.program.is_for_windows) items = as_spelt_in(original.empty() ? root : original, items);

    const bool is_among_players = !is_in_sandbox(kind.to) && (original.empty() || original == root);
    const fs::path own_root = is_among_players || is_in_sandbox(kind.to) ? root : in_place.clear(root);
    if (!is_among_players) open_up(sandbox, own_root, original);
    for (const auto& [relative, item] : items) {
      fs::path place;
      if (!is_among_players) {
        place = make_way(sandbox, own_root, original, relative);
      } else if (!in_place.is_at(item.source, root / relative)) {
        place = in_place.clear(root / relative);
      } else if (item.source == item.addon->root && os::can_cover()) {
        const auto number = static_cast<std::size_t>(std::ranges::find(addons, item.addon) - addons.begin());
        parcels[number].source = sandbox.root() / "sources" / std::to_string(number + 1);
        place = in_place.hide(item.source, parcels[number].source, output);
      } else {
        continue;  // it is there already, and its author may be at work in it
      }
      sandbox.share(copy_of(item), place);
      places.push_back(root / relative);
    }
    if (kind.is_merged) require_apart(addons, kind, pack, copies);
  }
  return parcels;
}

void Delivery::withdraw(const std::vector<const Addon*>& addons, const std::vector<internal::AddonConfig>& given,
                        const std::vector<const Addon*>& next) {
  for (const AddonFolder& kind : pack.addons.folders) {
    const fs::path root = expand(kind.to, placeholders);
    const fs::path original = expand(kind.over, placeholders);
    // Such a folder holds nothing but links, and is made anew.
    if (!original.empty() && original != root) {
      if (is_in_sandbox(kind.to)) sandbox.remove(root);
      continue;
    }
    std::set<fs::path> coming;
    for (const Addon* addon : next) {
      for (const Addon::Item& item : addon->items_for(kind, pack)) coming.insert(item.name);
    }
    for (std::size_t i = 0; i < addons.size(); ++i) {
      for (const auto& [name, source] : addons[i]->items_for(kind, pack)) {
        const bool is_authors = in_place.is_at(source, root / name);
        if (is_authors && std::ranges::count(next, addons[i]) > 0) continue;
        const Json replacement{{"folder", kind.name}, {"name", name.generic_string()}, {"replaces", true}};
        if (is_authors || (!coming.contains(name) &&
                           std::count(given[i].content.begin(), given[i].content.end(), replacement) > 0))
          throw Error(
              "refused: a restart cannot take {} away, as that is among your own files: move those out of the "
              "game's folder",
              (root / name).string());
        in_place.clear(root / name);
      }
    }
  }
}

}  // namespace modproof
