#include "os/files/files.hpp"
#include "pack/reading.hpp"

namespace modproof {
namespace {

Json read_first_test(Fields& fields) {
  const auto test = fields.find("first_test");
  if (test && !test->json().is_object()) test->expected("a test, as a test file has it");
  return test ? test->json() : Json();
}

ManifestFile read_manifest_file(const Node& node) {
  Fields fields(node);
  ManifestFile file;
  file.name = node.key();
  file.holds = read_pattern(fields, "holds");
  file.bundle = fields.text("bundle");
  file.implied = fields.texts("implies");
  file.names = read_pattern(fields, "names");
  if (const auto format = fields.find("format")) {
    file.format = format->one_of({"settings", "json", "toml", "list", "setting_types"});
    for (const char* role : {"id", "version", "requires", "optional", "targets"})
      file.keys[role] = fields.text(role);
    return file;
  }
  file.id = read_pattern(fields, "id");
  file.version = read_pattern(fields, "version");
  file.requirements = read_pattern(fields, "requires");
  file.options = read_pattern(fields, "options");
  return file;
}

std::vector<FileRule> read_markers(Fields& fields) {
  std::vector<FileRule> markers;
  const auto node = fields.find("marker");
  for (const Node& item : !node                     ? std::vector<Node>()
                          : node->json().is_array() ? node->items()
                                                    : std::vector{*node}) {
    if (!item.json().is_object()) {
      markers.push_back({item.text()});
      continue;
    }
    Fields rule(item);
    markers.push_back({rule.required_text("name"), read_pattern(rule, "holds")});
  }
  return markers;
}

std::optional<ModLoader> read_loader(Fields& fields) {
  const auto node = fields.find("loader");
  if (!node) return std::nullopt;
  Fields loader(*node);
  return ModLoader{loader.required_text("name"), loader.required_text("file"), loader.required_text("variable"),
                   read_texts_by_key(loader, "variables")};
}

SwitchOn read_switch_on(const Node& node) {
  Fields fields(node);
  SwitchOn how{.arguments = fields.texts("arguments")};
  for (const Node& item : fields.items("lines")) {
    Fields line(item);
    how.lines.push_back({line.required_text("file"), line.required_text("text"), read_pattern(line, "at")});
    if (const std::string& file = how.lines.back().file; !file.starts_with("{home}/") || !os::stays_inside(file))
      item.error("its file must lie below {home}");
  }
  if (const auto name = fields.find("name")) {
    Fields where(*name);
    where.require("find");
    how.named_in = {where.required_text("file"), read_pattern(where, "find")};
  }
  return how;
}

Framework read_framework(const Node& node) {
  Fields fields(node);
  Framework framework{node.key(),
                      fields.required_text("folder"),
                      fields.required_text("script"),
                      {fields.required_text("used_in"), read_pattern(fields, "holds")},
                      Json::object()};
  if (const auto fault = fault_of_name(framework.name)) node.key_error(*fault);
  if (!os::stays_inside(framework.folder) || !os::stays_inside(framework.script))
    node.error("its folder and its script must lie in the pack's folder");
  for (const Node& setting : fields.members("settings")) framework.settings[setting.key()] = setting.json();
  return framework;
}

SettingsRules read_settings_rules(const Node& node) {
  Fields fields(node);
  SettingsRules rules{fields.required_text("file"), fields.texts("declared_in")};
  if (!rules.file.empty() && !os::stays_inside(rules.file)) node.error("its file must lie in the sandbox's home");
  for (const Node& item : fields.items("refused")) {
    Fields refusal(item);
    const auto names = refusal.require("names");
    rules.refused.emplace_back(names ? Pattern::read(*names) : Pattern(), refusal.required_text("why"));
  }
  return rules;
}

AddonLauncher read_addon_launcher(const Node& node) {
  Fields fields(node);
  const auto own = fields.require("own");
  return {fields.required_text("manifest"), fields.texts("always"),        own ? Pattern::read(*own) : Pattern(),
          fields.required_text("applied"),  fields.required_text("files"), fields.required_text("apply")};
}

}  // namespace

std::vector<fs::path> FileRule::find_in(const fs::path& folder) const {
  constexpr std::size_t longest_read = 1 << 16;
  const std::size_t star = name.find('*');
  std::error_code unreadable;
  std::vector<fs::path> files;
  if (star == std::string::npos) {
    if (fs::exists(folder / name, unreadable)) files.push_back(folder / name);
  } else {
    const fs::path place = folder / name.substr(0, star);
    for (const fs::path& file : star == 0 ? os::list_folder(place) : os::list_files(place)) {
      if (file.string().ends_with(name.substr(star + 1)) && !file.filename().string().starts_with('.'))
        files.push_back(star == 0 ? file : place / file);
    }
  }
  std::erase_if(files, [&](const fs::path& file) {
    try {
      return holds &&
             !(fs::is_regular_file(file, unreadable) && holds->found_in(os::read_file(file, longest_read)));
    } catch (const Error&) {
      return true;  // any folder is looked into, and may be somebody else's
    }
  });
  return files;
}

std::optional<std::string> SettingsRules::refusal(const std::string& name) const {
  for (const auto& [names, why] : refused) {
    if (names.found_in(name)) return fmt::format("a test cannot set {}: {}", name, why);
  }
  return std::nullopt;
}

bool AddonFolder::is_marked(const fs::path& addon) const {
  return std::ranges::any_of(markers, [&](const FileRule& marker) { return !marker.find_in(addon).empty(); });
}

void read_addon_rules(const Node& node, Pack& pack) {
  Fields fields(node);
  pack.addons.installed = fields.texts("installed");
  pack.addons.built_in = fields.texts("built_in");
  pack.addons.first_test = read_first_test(fields);
  pack.addons.how_to_get = fields.text("get");
  pack.addons.keeps_tests = fields.boolean("keeps_tests", pack.lua && pack.has_adapter());
  pack.addons.contentdb = fields.text("contentdb");
  for (const Node& member : fields.members("frameworks")) pack.addons.frameworks.push_back(read_framework(member));
  if (const auto launcher = fields.find("launcher")) pack.addons.launcher = read_addon_launcher(*launcher);
  if (const auto settings = fields.find("settings")) pack.addons.settings = read_settings_rules(*settings);
  for (const Node& member : fields.members("folders")) {
    Fields folder(member);
    pack.addons.folders.push_back({member.key(), folder.required_text("to"), folder.text("over"),
                                   read_markers(folder), folder.boolean("any"), folder.boolean("merged"),
                                   folder.text("chosen_by"), folder.text("chosen_in"), folder.text("players_own"),
                                   read_first_test(folder)});
    pack.addons.folders.back().how_to_get = folder.text("get");
    pack.addons.folders.back().loader = read_loader(folder);
    if (const std::string sign = folder.text("known_by"); !sign.empty()) pack.addons.folders.back().sign = {sign};
    pack.addons.folders.back().is_flat = folder.boolean("flat");
    if (const auto how = folder.find("switch_on")) pack.addons.folders.back().switch_on = read_switch_on(*how);
    for (const Node& item : folder.items("first_tests")) {
      Fields other(item);
      const auto path = other.require("path");
      other.require("first_test");
      pack.addons.folders.back().first_tests.push_back({path ? Pattern::read(*path) : Pattern(), other.text("file"),
                                                        read_pattern(other, "holds"), read_first_test(other)});
    }
  }
  for (const Node& member : fields.members("manifests"))
    pack.addons.manifests.push_back(read_manifest_file(member));
  if (const auto others = fields.find("other_copies_off")) {
    Fields off(*others);
    pack.addons.switch_file = off.required_text("file");
    pack.addons.switch_line = off.required_text("line");
  }
}

}  // namespace modproof
