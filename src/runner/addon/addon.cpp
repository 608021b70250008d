#include "runner/addon/addon.hpp"

#include <algorithm>

#include "os/files/files.hpp"
#include "runner/addon/lock.hpp"
#include "runner/addon/zip_addon.hpp"

namespace modproof {
namespace {

constexpr const char* own_manifest = "modproof.json";
constexpr const char* swofty_manifest = "swofty.json";

std::string read_id(Fields& fields) {
  const auto node = fields.require("id");
  std::string id = node ? node->text() : "";
  if (const auto fault = id.empty() ? std::nullopt : fault_of_name(id)) node->error(*fault);
  return id;
}

void read_manifest(const Node& root, bool is_foreign, Addon& addon) {
  const auto tolerate = [&](Fields& fields) {
    if (is_foreign) fields.ignore_unknown();
  };
  Fields fields(root);
  tolerate(fields);
  fields.find("$schema");
  addon.id = read_id(fields);
  addon.version = fields.text("version");
  if (!is_foreign) {
    addon.game = fields.required_text("game");
    std::error_code no_such_name;
    if (addon.game.find('/') != std::string::npos &&
        fs::exists(addon.folder / addon.game / "game.json", no_such_name))
      addon.game = os::normal_path(addon.folder / addon.game).string();
    if (const std::string place = fields.text("game_dir"); !place.empty())
      addon.game_dir = (addon.folder / place).string();
    if (const auto env = fields.find("env"); env && !env->members().empty()) addon.env = env->json();
    if (const auto given = fields.find("settings"); given && !given->members().empty())
      addon.settings = given->json();
  } else if (const auto compat = fields.find("compat")) {
    Fields inner(*compat);
    tolerate(inner);
    addon.game = inner.text("game");
  }
  if (const auto operations = is_foreign ? fields.find("operations") : std::nullopt) {
    const Json leaves = operations->json().flatten();
    for (const auto& [place, leaf] : leaves.items()) {
      const std::string file = display(leaf);
      std::error_code no_such_name;
      const bool must_exist =
          place.ends_with("/dll") || (std::ranges::count(place, '/') == 2 && file.ends_with(".json"));
      if (leaf.is_string() && os::stays_inside(file) &&
          (must_exist || fs::is_regular_file(addon.folder / file, no_such_name)))
        addon.built_from.push_back(file);
    }
  }
  for (const Node& node : fields.items("requires")) {
    Fields requirement(node);
    tolerate(requirement);
    const std::string range = requirement.text("version");
    addon.requirements.push_back({read_id(requirement), is_foreign ? comparisons_of_semver(range) : range});
    if (is_foreign) continue;
    Addon::Requirement& wanted = addon.requirements.back();
    wanted.git = read_git_address(requirement);
    wanted.ref = read_git_ref(requirement);
    if (wanted.git.empty() && !wanted.ref.empty()) node.error("a ref needs the address of its repository, as git");
  }
  for (const Node& node : fields.items("options")) {
    Fields option(node);
    tolerate(option);
    const auto fallback = option.find("default");
    addon.options[option.required_text("id")] = fallback ? fallback->json() : Json();
  }
}

std::vector<fs::path> libraries_in(const fs::path& folder, const Pack& pack) {
  std::vector<fs::path> files = os::list_folder(folder);
  std::erase_if(files, [&](const fs::path& file) { return file.extension() != pack.library_suffix(); });
  return files;
}

}  // namespace

bool Addon::has_manifest(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / own_manifest, unreadable) || fs::exists(folder / swofty_manifest, unreadable);
}

Addon Addon::load(const fs::path& place) {
  const fs::path folder = is_zip(place) ? unpacked(place) : place;
  Addon addon;
  addon.root = addon.folder = os::normal_path(folder);
  addon.id = addon.folder.filename().string();
  if (!has_manifest(folder)) return addon;
  const bool is_foreign = !fs::exists(folder / own_manifest);
  const Document document(folder / (is_foreign ? swofty_manifest : own_manifest));
  if (document.has_root()) read_manifest(document.root(), is_foreign, addon);
  document.throw_if_errors();
  return addon;
}

std::vector<fs::path> Addon::mods(const Pack& pack) const { return libraries_in(folder / "native", pack); }

std::vector<fs::path> Addon::test_libraries(const Pack& pack) const {
  return libraries_in(folder / "tests" / "native", pack);
}

bool is_test_script(const fs::path& file) {
  return std::ranges::any_of(script_suffixes,
                             [&](std::string_view suffix) { return file.string().ends_with(suffix); });
}

std::vector<fs::path> Addon::test_scripts() const {
  std::vector<fs::path> files;
  for (const fs::path& file : os::list_files(folder / "tests")) {
    const bool is_hidden =
        std::ranges::any_of(file, [](const fs::path& part) { return part.string().starts_with('.'); });
    if (is_test_script(file) && !is_hidden) files.push_back(folder / "tests" / file);
  }
  return files;
}

bool Addon::has_member(const std::string& name) const { return std::ranges::count(members, name) > 0; }

bool Addon::uses(const Framework& framework) const {
  const bool names_it = std::ranges::count(optional, framework.name) > 0 ||
                        std::ranges::count(requirements, framework.name, &Requirement::id) > 0;
  const std::optional<Pattern>& call = framework.used_in.holds;
  // The rule itself would look only at the start of a file.
  return names_it && std::ranges::any_of(FileRule{framework.used_in.name}.find_in(root), [&](const fs::path& file) {
           return fs::is_regular_file(file) && (!call || call->found_in(os::read_file(file)));
         });
}

}  // namespace modproof
