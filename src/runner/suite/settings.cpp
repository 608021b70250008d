#include "runner/suite/settings.hpp"

#include <algorithm>

#include "runner/addon/settings_file.hpp"
#include "runner/addon/zip_addon.hpp"

namespace modproof {

// The test may have another version of it than the id alone stands for.
const Addon* SettingsReader::meant_by(const std::string& id) const {
  for (const std::string& key : named_) {
    if (const Addon* addon = catalog_.find(key); addon != nullptr && addon->is_other_version && addon->id == id)
      return addon;
  }
  return catalog_.find(id);
}

bool SettingsReader::is_in_test(const Addon* addon) const {
  try {
    const std::vector<const Addon*> addons = catalog_.resolve(named_);
    return std::ranges::find(addons, addon) != addons.end();
  } catch (const Error&) {
    return true;  // nobody can tell, and the test will not run
  }
}

void SettingsReader::require_writable(const std::string& option, const Node& value) const {
  const SettingsRules& rules = catalog_.pack().addons.settings;
  if (rules.file.empty()) return;
  if (const auto refusal = rules.refusal(option)) return value.key_error(*refusal);
  try {
    write_setting(option, value.json());
  } catch (const Error& error) {
    value.error(error.what());
  }
}

// `addon` is the one that it stands under, if any. Without the game, any name is taken on trust.
void SettingsReader::read_games_own(const std::string& option, const Node& value, Json& settings,
                                    const Addon* addon) const {
  const Pack& pack = catalog_.pack();
  const SettingTypes& types = catalog_.games_settings();
  settings[pack.id][option] = value.json();
  if (const auto type = types.find(option); type != types.end()) return type->second.check(value);
  if (types.empty() || pack.addons.settings.refusal(option)) return;
  Names known;
  for (const auto& entry : types) known.push_back(entry.first);
  if (addon != nullptr) {
    for (const auto& entry : addon->options.items()) known.push_back(entry.key());
  }
  const auto meant = near_miss(option, known);
  const auto manifest = std::ranges::find(pack.addons.manifests, "setting_types", &ManifestFile::format);
  value.key_error(fmt::format(
      "unknown setting \"{}\": {}", option,
      meant              ? fmt::format("did you mean \"{}\"?", *meant)
      : addon == nullptr ? "the game does not declare it: give it under the id of the addon that does"
                         : fmt::format("neither the game nor {} declares it: add it to that addon's {}", addon->id,
                                       manifest != pack.addons.manifests.end() ? manifest->name : "manifest")));
}

void SettingsReader::read_option(const std::string& addon_id, const std::string& option, const Node& value,
                                 Json& settings) const {
  require_writable(option, value);
  const bool has_games_own = !catalog_.pack().addons.settings.file.empty();
  if (has_games_own && addon_id == catalog_.pack().id) return read_games_own(option, value, settings, nullptr);
  const Addon* addon = meant_by(addon_id);
  const auto& launcher = catalog_.pack().addons.launcher;
  const bool is_always_there = launcher && launcher->own.found_in(addon_id);
  if (!is_always_there && !is_in_test(addon) && (addon == nullptr || !allows_others_)) {
    value.error(unknown_name("addon", addon_id, named_) + ": a test has settings only for its own addons");
    return;
  }
  if (has_games_own && addon != nullptr && !addon->options.contains(option))
    return read_games_own(option, value, settings, addon);
  settings[addon != nullptr ? addon->id : addon_id][option] = value.json();
  if (addon == nullptr || addon->comes_with_launcher) return;
  if (!addon->options.contains(option)) {
    Names declared;
    for (const auto& entry : addon->options.items()) declared.push_back(entry.key());
    value.key_error(fmt::format("{}: {} declares its settings under \"options\" in its manifest",
                                unknown_name("setting", option, declared), addon_id));
    return;
  }
  if (const auto type = addon->setting_types.find(option); type != addon->setting_types.end())
    return type->second.check(value);
  const Json& fallback = addon->options[option];
  if (fallback.is_boolean()) value.boolean();
  if (fallback.is_number()) value.number();
  if (fallback.is_string() && !value.json().is_string()) value.expected("text in quotes");
}

void SettingsReader::read_all(const Node& node, Json& settings) const {
  for (const Node& addon : node.members()) {
    for (const Node& option : addon.members()) read_option(addon.key(), option.key(), option, settings);
  }
}

void SettingsReader::read_one(const std::string& name, const Node& value, Json& settings) const {
  // Both an id and an option may hold dots, so the longest id that exists decides.
  for (std::size_t dot = name.size(); dot > 0 && (dot = name.rfind('.', dot - 1)) != std::string::npos;) {
    const std::string id = name.substr(0, dot);
    if (id != catalog_.pack().id && std::ranges::count(named_, id) == 0 && catalog_.find(id) == nullptr) continue;
    read_option(id, name.substr(dot + 1), value, settings);
    return;
  }
  if (named_.empty()) {
    value.error("this test has no addon to take the setting");
  } else {
    read_option(named_.front(), name, value, settings);
  }
}

Names read_addon_list(const Node& list, const fs::path& suites_folder, AddonCatalog& catalog) {
  Names keys;
  for (const Node& item : list.items()) {
    if (!item.json().is_object()) {
      keys.push_back(item.text());
      if (const auto fault = keys.back().find('/') != std::string::npos ? fault_of_name(keys.back()) : std::nullopt)
        item.error(*fault + R"(; for a folder, write {"path": "..."})");
      continue;
    }
    const std::optional<Node> path = Fields(item).require("path");
    const fs::path relative = path ? path->text() : "";
    if (relative.empty()) continue;
    try {
      const fs::path folder = suites_folder / relative;
      if (relative.has_root_path())
        throw Error("name it from the suite's folder, so that it is found in any clone");
      if (!fs::is_directory(folder) && !is_zip(folder))
        throw Error("there is no folder or .zip {}", folder.lexically_normal().string());
      keys.push_back(catalog.add_by_path(folder));
    } catch (const std::runtime_error& error) {
      path->error(os::describe(error));
    }
  }
  return keys;
}

}  // namespace modproof
