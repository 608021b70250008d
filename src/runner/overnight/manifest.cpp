#include "runner/overnight/manifest.hpp"

#include <algorithm>
#include <set>

#include "os/files/files.hpp"
#include "runner/suite/suite.hpp"

namespace modproof {
namespace {

std::string name_for(const std::string& file) {
  const fs::path path = fs::path(file).lexically_normal();
  std::string name = (path.has_filename() ? path : path.parent_path()).filename().string();
  if (name.ends_with(suite_suffix)) name.resize(name.size() - suite_suffix.size());
  return name;
}

std::string as_folder_name(std::string name) {
  constexpr std::size_t longest = 100;
  name = name.substr(0, longest);
  std::ranges::replace_if(
      name,
      [](unsigned char byte) {
        return byte < ' ' ||
               std::string_view("/\\:*?\"<>|,\x7f").find(static_cast<char>(byte)) != std::string_view::npos;
      },
      '_');
  return name.empty() || name.starts_with('.') ? "_" + name : name;
}

Manifest::Entry read_entry(const Node& node, const std::string& game) {
  Fields fields(node);
  Manifest::Entry entry{.file = fields.required_text("file")};
  entry.name = as_folder_name(fields.text("name", name_for(entry.file)));
  entry.game = fields.text("game", game);
  if (const auto addons = fields.find("addons_from")) entry.addons_from = addons->text_or_texts();
  for (const Node& setting : fields.members("settings")) entry.settings[setting.key()] = setting.text();
  entry.packs_swaps = fields.texts("swaps");
  if (fields.boolean("udp")) entry.packs_swaps.emplace_back("udp");
  entry.needs_session = fields.boolean("session");
  entry.expects_refusal = fields.boolean("expect_refusal");
  entry.after = fields.text("after");
  return entry;
}

void read_manifest(const Node& root, Manifest& manifest) {
  Fields fields(root);
  fields.find("$schema");
  if (fields.find("schema")) fields.require_schema();
  fields.text("profile");  // every start has a profile of its own anyway
  manifest.fixtures = fields.text("fixtures");
  const std::string game = fields.text("game");
  const auto suites = fields.require("suites");
  if (!suites) return;
  std::set<std::string> names{"summary.md"};
  for (const Node& node : suites->items()) {
    Manifest::Entry entry = read_entry(node, game);
    const std::string plain = entry.name;
    for (int copy = 2; !names.insert(entry.name).second; ++copy) entry.name = fmt::format("{}-{}", plain, copy);
    manifest.entries.push_back(std::move(entry));
  }
  if (suites->json().is_array() && suites->json().empty()) suites->error("name at least one suite");
}

}  // namespace

Manifest Manifest::load(const fs::path& file) {
  Manifest manifest{os::normal_path(fs::absolute(file).parent_path())};
  const Document document(file);
  if (document.has_root()) read_manifest(document.root(), manifest);
  document.throw_if_errors();
  return manifest;
}

fs::path Manifest::resolve(const std::string& path) const {
  if (!os::stays_inside(path) || !os::is_within(os::normal_path(folder / path), folder)) {
    throw Error("refused: \"{}\" leads out of the manifest's folder", path);
  }
  if (!fs::exists(folder / path)) throw Error("{} does not exist", (folder / path).string());
  return os::normal_path(folder / path);
}

Swaps Manifest::swaps_of(const Entry& entry, const Pack& pack) const {
  Swaps swaps;
  for (const std::string& name : entry.packs_swaps) {
    const auto offered = pack.saves.swaps.find(name);
    if (offered == pack.saves.swaps.end()) {
      if (name == "udp" && pack.telemetry) continue;  // every start has it on
      if (name == "udp") throw Unavailable("unavailable: udp: needs a swap of that name in the {} pack", pack.id);
      Names known;
      for (const auto& swap : pack.saves.swaps) known.push_back(swap.first);
      throw Error("swaps: {}", unknown_name("swap", name, known));
    }
    swaps.insert(offered->second.begin(), offered->second.end());
  }
  for (const auto& [target, file] : entry.settings) {
    if (const auto fault = fault_of_swap(target)) throw Error(*fault);
    if (target.starts_with("{game}/") && pack.launch.most_at_once != 1) {
      throw Error("settings: {} is outside the sandbox, and the {} pack allows several games at a time", target,
                  pack.id);
    }
    swaps[target] = resolve(file);
    if (!fs::is_regular_file(swaps[target])) throw Error("settings: {} is no file", swaps[target].string());
  }
  return swaps;
}

}  // namespace modproof
