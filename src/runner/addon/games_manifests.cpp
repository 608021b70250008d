// The manifests that a game's mods already have, read as its pack says.

#include <ranges>
#include <sstream>

#include "os/files/files.hpp"
#include "runner/addon/addon.hpp"
#include "runner/addon/manifest_trees.hpp"
#include "runner/addon/settings_file.hpp"

namespace modproof {
namespace {

// What one file says.
struct Facts {
  std::string id;
  std::string version;
  std::optional<Names> requirements;  // nothing if it leaves those to another file
  Names optional;
  Names options;
  SettingTypes setting_types;
  Names targets;
};

Facts find_by_patterns(const ManifestFile& manifest, std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const auto find_all = [&](const std::optional<Pattern>& pattern) {
    return pattern ? pattern->groups_in(text) : Names();
  };
  Facts facts{.options = find_all(manifest.options)};
  for (const std::string& found : find_all(manifest.id)) facts.id = found;
  if (const Names versions = find_all(manifest.version); !versions.empty()) facts.version = versions.front();
  for (std::string list : find_all(manifest.requirements)) {
    if (!facts.requirements) facts.requirements.emplace();
    std::ranges::replace(list, ',', ' ');
    std::istringstream words(list);
    for (std::string id; words >> id;) facts.requirements->push_back(id);
  }
  return facts;
}

Facts find_by_keys(const ManifestFile& manifest, const Json& tree) {
  const auto all = [&](const char* role) { return texts_at(tree, manifest.keys.at(role)); };
  Facts facts{.targets = all("targets")};
  for (const std::string& id : all("id")) facts.id = id;
  for (const std::string& version : all("version")) facts.version = version;
  if (!manifest.keys.at("requires").empty()) facts.requirements = all("requires");
  return facts;
}

Facts read_facts(const ManifestFile& manifest, const fs::path& file) {
  if (manifest.format == "json") return find_by_keys(manifest, read_json_tree(file));
  if (manifest.format == "toml") return find_by_keys(manifest, read_toml_tree(file));
  const std::string text = os::read_file(file);
  if (manifest.format.empty()) return find_by_patterns(manifest, text);
  if (manifest.format == "list")
    return {.requirements = names_in_list(text, false), .optional = names_in_list(text, true)};
  if (manifest.format == "setting_types") return {.setting_types = read_setting_types(text)};
  std::map<std::string, std::string> settings = read_settings(text);
  settings.erase("");
  const auto key = [&](const char* role) { return manifest.keys.at(role); };
  const bool lists_them = settings.contains(key("requires")) || settings.contains(key("optional"));
  Facts facts{settings[key("id")], settings[key("version")]};
  if (lists_them) facts.requirements = names_in_setting(settings[key("requires")]);
  facts.optional = names_in_setting(settings[key("optional")]);
  return facts;
}

std::string checked_name(std::string name, const fs::path& file) {
  if (const auto fault = fault_of_name(name)) throw Error("{}: the name {}", file.string(), *fault);
  return name;
}

// Returns the id that the folder gives itself; empty for none.
std::string read_folder(const fs::path& folder, const Pack& pack, Addon& addon) {
  std::vector<std::pair<const ManifestFile*, fs::path>> present;
  std::string bundle;
  for (const ManifestFile& manifest : pack.addons.manifests) {
    for (const fs::path& file : manifest.find_in(folder)) {
      if (!fs::is_regular_file(file)) continue;
      present.emplace_back(&manifest, file);
      if (bundle.empty()) bundle = manifest.bundle;
    }
  }
  std::string id;
  bool has_requirements = false;
  const auto earlier = std::ssize(addon.requirements);
  for (const auto& [manifest, file] : present) {
    const Facts facts = read_facts(*manifest, file);
    addon.targets.insert(addon.targets.end(), facts.targets.begin(), facts.targets.end());
    for (const std::string& wanted : manifest->implied) addon.requirements.push_back({wanted});
    for (const std::string& option : facts.options) addon.options.emplace(option, nullptr);
    for (const auto& declared : facts.setting_types) {
      addon.options.emplace(declared.first, nullptr);
      addon.setting_types.insert(declared);
    }
    // A bundle is no mod itself, whatever else it has.
    if (!bundle.empty() && manifest->bundle.empty()) continue;
    if (!facts.id.empty()) id = checked_name(facts.id, file);
    if (addon.version.empty() && folder == addon.root) addon.version = facts.version;
    // Of two files that list them, the pack names the one that counts first.
    if (!facts.requirements || std::exchange(has_requirements, true)) continue;
    // The game passes over one that no mod can have for a name.
    std::ranges::copy_if(facts.optional, std::back_inserter(addon.optional),
                         [](const std::string& name) { return !fault_of_name(name); });
    for (const std::string& entry : *facts.requirements) {
      for (const std::string& wanted : manifest->names ? manifest->names->groups_in(entry) : Names{entry})
        addon.requirements.push_back({checked_name(wanted, file), "", true});
    }
  }
  if (bundle.empty()) {
    addon.members.push_back(!id.empty()            ? id
                            : folder == addon.root ? addon.id
                                                   : checked_name(folder.filename().string(), folder));
    Addon::Part& part = addon.parts.emplace_back(Addon::Part{addon.members.back(), folder});
    std::ranges::transform(addon.requirements | std::views::drop(earlier), std::back_inserter(part.requirements),
                           &Addon::Requirement::id);
  }
  for (const fs::path& member : bundle.empty() ? std::vector<fs::path>() : os::list_folder(folder / bundle)) {
    if (member.filename().string().starts_with('.') || Addon::whole_kind(member, pack) == nullptr) continue;
    if (!os::is_within(os::normal_path(folder), os::normal_path(member))) read_folder(member, pack, addon);
  }
  return id;
}

}  // namespace

void Addon::adapt_to(const Pack& pack) {
  root = folder;
  if (!looks_made_for(folder, pack, false) && looks_made_for(folder / "src", pack, false)) root = folder / "src";
  if (pack.addons.manifests.empty()) return;
  if (whole_kind(root, pack) != nullptr) {
    const std::string own_id = read_folder(root, pack, *this);
    if (!own_id.empty() && !has_manifest(folder)) id = own_id;
  } else {
    for (const AddonFolder& kind : pack.addons.folders) {
      for (const Item& item : kind.over.empty() ? items_for(kind, pack) : std::vector<Item>())
        read_folder(item.source, pack, *this);
    }
  }
  std::erase_if(requirements,
                [&](const Requirement& wanted) { return wanted.may_be_built_in && has_member(wanted.id); });
}

}  // namespace modproof
