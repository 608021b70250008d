// The manifests that a game's mods already have, read by the patterns of its pack.

#include <algorithm>
#include <sstream>

#include "os/files.hpp"
#include "runner/addon/addon.hpp"

namespace modproof {
namespace {

Names find_all(const std::optional<Pattern>& pattern, std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return pattern ? pattern->groups_in(text) : Names();
}

const std::string& checked_name(const std::string& name, const fs::path& file) {
  if (const auto fault = fault_of_name(name)) throw Error("{}: the name {}", file.string(), *fault);
  return name;
}

void add_requirements(std::string list, const fs::path& file, Addon& addon) {
  std::ranges::replace(list, ',', ' ');
  std::istringstream words(list);
  for (std::string id; words >> id;) addon.requirements.push_back({checked_name(id, file), "", true});
}

// Returns the id that the folder gives itself; empty for none.
std::string read_folder(const fs::path& folder, const Pack& pack, Addon& addon) {
  std::string id;
  std::string bundle;
  bool has_requirements = false;
  for (const ManifestFile& manifest : pack.manifests) {
    if (!fs::is_regular_file(folder / manifest.name)) continue;
    const std::string text = os::read_file(folder / manifest.name);
    if (!manifest.bundle.empty()) bundle = manifest.bundle;
    for (const std::string& found : find_all(manifest.id, text)) id = checked_name(found, folder / manifest.name);
    for (const std::string& found : find_all(manifest.version, text)) {
      if (addon.version.empty() && folder == addon.folder) addon.version = found;
    }
    // Of two files that list them, the pack names the one that counts first.
    const Names lists = has_requirements ? Names() : find_all(manifest.requirements, text);
    for (const std::string& list : lists) add_requirements(list, folder / manifest.name, addon);
    has_requirements |= !lists.empty();
    for (const std::string& option : find_all(manifest.options, text)) addon.options.emplace(option, nullptr);
  }
  if (!bundle.empty()) {
    for (const fs::path& member : os::list_folder(folder / bundle)) {
      if (member.filename().string().starts_with('.') || !Addon::looks_made_for(member, pack)) continue;
      if (!os::is_within(os::normal_path(folder), os::normal_path(member))) read_folder(member, pack, addon);
    }
  } else if (Addon::looks_made_for(folder, pack)) {
    addon.members.push_back(!id.empty() ? id : folder == addon.folder ? addon.id : folder.filename().string());
  }
  return id;
}

}  // namespace

void Addon::read_games_manifests(const Pack& pack) {
  if (pack.manifests.empty()) return;
  const std::string own_id = read_folder(folder, pack, *this);
  if (!own_id.empty() && !has_manifest(folder)) id = own_id;
  std::erase_if(requirements, [&](const Requirement& wanted) {
    return wanted.may_be_built_in && std::ranges::find(members, wanted.id) != members.end();
  });
}

}  // namespace modproof
