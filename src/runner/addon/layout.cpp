// Which of an addon's files are for the game.

#include <deque>

#include "os/files/files.hpp"
#include "protocol/addon_copy.hpp"
#include "runner/addon/addon.hpp"

namespace modproof {
namespace {

bool is_hidden(const fs::path& relative) {
  return std::ranges::any_of(relative, [](const fs::path& part) { return part.string().starts_with('.'); });
}

std::vector<fs::path> visible_folders_in(const fs::path& folder) {
  std::vector<fs::path> folders = os::list_folder(folder);
  std::erase_if(folders, [](const fs::path& entry) {
    std::error_code unreadable;
    return !fs::is_directory(entry, unreadable) || is_hidden(entry.filename()) || is_tools_folder(entry);
  });
  return folders;
}

// A repository may have them in src/, as others have in a folder of the kind's name.
fs::path folder_of_kind(const fs::path& root, const AddonFolder& kind) {
  std::error_code unreadable;
  if (fs::is_directory(root / kind.name, unreadable)) return root / kind.name;
  const auto is_one = [&](const fs::path& folder) { return kind.is_marked(folder); };
  return std::ranges::any_of(visible_folders_in(root / "src"), is_one) ? root / "src" : fs::path();
}

}  // namespace

const AddonFolder* Addon::whole_kind(const fs::path& folder, const Pack& pack) {
  const auto found =
      std::ranges::find_if(pack.addons.folders, [&](const AddonFolder& kind) { return kind.is_marked(folder); });
  return found == pack.addons.folders.end() ? nullptr : &*found;
}

bool Addon::looks_made_for(const fs::path& folder, const Pack& pack, bool also_in_src) {
  const auto has_kind = [&](const AddonFolder& kind) {
    return !folder_of_kind(folder, kind).empty() && (!kind.sign || !kind.sign->find_in(folder).empty());
  };
  if (whole_kind(folder, pack) != nullptr) return true;
  // What is in a mod's src/ is not a row of mods.
  if (whole_kind(folder / "src", pack) != nullptr) return also_in_src;
  return std::ranges::any_of(pack.addons.folders, has_kind) ||
         (also_in_src && std::ranges::any_of(pack.addons.folders, [&](const AddonFolder& kind) {
            return kind.over.empty() && !folder_of_kind(folder / "src", kind).empty();
          }));
}

std::optional<fs::path> Addon::own_game(const fs::path& folder, const Pack& pack, bool is_engine_certain) {
  const Names& marks = pack.program.content_markers;
  for (const fs::path& place : {folder, folder / "src", folder / "game"}) {
    std::error_code unreadable;
    const auto is_there = [&](const std::string& file) { return fs::is_regular_file(place / file, unreadable); };
    if (marks.empty() || !is_there(marks.front()) || whole_kind(place, pack) != nullptr) continue;
    if (is_engine_certain || std::ranges::all_of(marks, is_there)) return place;
  }
  return std::nullopt;
}

const AddonFolder* Addon::goes_whole_as(const Pack& pack) const {
  const auto found = std::ranges::find_if(
      pack.addons.folders, [&](const AddonFolder& kind) { return kind.takes_any || kind.is_marked(root); });
  return found == pack.addons.folders.end() ? nullptr : &*found;
}

std::vector<Addon::Item> Addon::items_for(const AddonFolder& kind, const Pack& pack) const {
  // The folders of an addon that goes somewhere whole are its own affair.
  const AddonFolder* whole = goes_whole_as(pack);
  if (whole != nullptr && (whole != &kind || !kind.is_flat))
    return whole == &kind ? std::vector<Item>{{id, root}} : std::vector<Item>();
  std::vector<Item> items;
  for (const FileRule& marker : kind.is_flat ? kind.markers : std::vector<FileRule>()) {
    for (const fs::path& file : marker.find_in(whole != nullptr ? root : root / kind.name))
      items.push_back({file.filename(), file});
  }
  if (kind.is_flat) return items;
  const fs::path place = folder_of_kind(root, kind);
  if (place.empty()) return items;
  if (kind.over.empty()) {
    for (const fs::path& entry : visible_folders_in(place)) {
      if (std::ranges::count(switched_off, entry) > 0) continue;
      if (place.filename() == kind.name || kind.is_marked(entry)) items.push_back({entry.filename(), entry});
    }
    return items;
  }
  // A link to a folder counts as that folder: left as a link, it would hide the game's files of that name.
  for (const auto& entry :
       fs::recursive_directory_iterator(place, fs::directory_options::follow_directory_symlink)) {
    const fs::path name = entry.path().lexically_relative(place);
    if (!entry.is_directory() && !is_hidden(name)) items.push_back({name, entry.path()});
  }
  std::ranges::sort(items, {}, &Item::name);
  return items;
}

bool Addon::has_content(const Pack& pack) const {
  return !mods(pack).empty() || std::ranges::any_of(pack.addons.folders, [&](const AddonFolder& kind) {
    return !items_for(kind, pack).empty();
  });
}

Names Addon::left_out(const Pack& pack) const {
  Names names;
  if (goes_whole_as(pack) != nullptr) return names;
  const Names never_for_a_game{"tests", "test", "native", "src", "build", "doc", "docs", "node_modules"};
  for (const fs::path& entry : visible_folders_in(root)) {
    const std::string name = entry.filename().string();
    const AddonFolder* kind = find_named(pack.addons.folders, name);
    if (kind == nullptr && std::ranges::count(never_for_a_game, name) == 0) names.push_back(name + "/");
    // Of a kind that is added folder by folder, a file at the top has no place.
    for (const fs::path& file :
         kind != nullptr && kind->over.empty() ? os::list_folder(entry) : std::vector<fs::path>()) {
      if (!fs::is_directory(file) && !is_hidden(file.filename()))
        names.push_back(name + "/" + file.filename().string());
    }
  }
  return names;
}

std::optional<fs::path> Addon::probably_meant(const Pack& pack) const {
  constexpr std::size_t most_looked_at = 2000;
  std::deque<fs::path> next{folder};
  for (std::size_t seen = 0; !next.empty() && seen < most_looked_at; ++seen, next.pop_front()) {
    if (seen > 0 && next.front() != root && looks_made_for(next.front(), pack, false)) return next.front();
    for (const fs::path& inner : visible_folders_in(next.front())) {
      if (inner.filename() != "tests") next.push_back(inner);
    }
  }
  return whole_kind(folder.parent_path(), pack) != nullptr ? std::optional(folder.parent_path()) : std::nullopt;
}

std::string Addon::why_untestable(const Pack& pack) const {
  if (mods(pack).empty() && !os::list_folder(folder / "native").empty()) {
    return fmt::format("{} holds no library (*{}): build the mod first", (folder / "native").string(),
                       pack.library_suffix());
  }
  if (has_content(pack)) return {};
  Names read = names_of(pack.addons.folders);
  read.emplace_back("native");
  for (const fs::path& entry : os::list_folder(root)) {
    const std::string name = entry.filename().string();
    const auto meant =
        fs::is_directory(entry) && std::ranges::count(read, name) == 0 ? near_miss(name, read) : std::nullopt;
    if (meant) return fmt::format("the game reads {}/, not {}/", *meant, name);
  }
  const std::string lack = fmt::format("nothing in {} reaches the game", folder.string());
  if (const auto meant = probably_meant(pack))
    return fmt::format("{}; {} is probably meant, so keep the tests and any modproof.json there", lack,
                       meant->string());
  if (!requirements.empty() && left_out(pack).empty()) return {};
  Names signs;
  for (const AddonFolder& kind : pack.addons.folders)
    std::ranges::copy(names_of(kind.markers), std::back_inserter(signs));
  for (const std::string& name : read) signs.push_back(name + "/");
  return fmt::format(R"({}, which looks for {}; for a test of the stock game, write "addons": [])", lack,
                     join(signs));
}

}  // namespace modproof
