#include "runner/suite/discovery.hpp"

#include <set>

#include "os/files/files.hpp"
#include "os/files/stamp.hpp"
#include "os/system.hpp"
#include "protocol/addon_copy.hpp"
#include "runner/installation/installation.hpp"
#include "runner/suite/suite.hpp"

namespace modproof {
namespace {

bool is_named_for_tests(const fs::path& folder) {
  static const Pattern name(R"((?i)\A(tests?|specs?)\z)");
  return name.found_in(folder.filename().string());
}

// By its name alone where that is off by case or by an editor's ending, and else by what it holds too.
bool is_misnamed_suite(const fs::path& file, bool is_among_tests) {
  static const Pattern surely(R"((?i)\.test\.json(\.txt|\.json|\s+)?\z)");
  static const Pattern perhaps(R"((?i)(\b|_)(tests?|specs?)(\.[js]\w{1,4})?(\.txt)?\z)");
  static const Pattern any_json(R"((?i)\.json[c5]?(\.txt)?\z)");
  static const Pattern keys(R"(\A(?=[\s\S]*"suite"\s*:)(?=[\s\S]*"tests"\s*:\s*\[))");
  constexpr std::size_t head_bytes = 16 << 10;
  const std::string name = file.filename().string();
  if (surely.found_in(name)) return true;
  std::error_code unreadable;
  if (!(perhaps.found_in(name) || (is_among_tests && any_json.found_in(name))) ||
      !fs::is_regular_file(file, unreadable))
    return false;
  return name != "report.json" && keys.found_in(os::read_file(file, head_bytes));
}

// Other test tools have files of such names too.
bool is_misnamed_script(const fs::path& file) {
  static const Pattern surely(R"((?i)\.test\.(lua|gd|py)(\.txt|\.\1|\s+)?\z)");
  static const Pattern perhaps(R"((?i)[._-](tests?|specs?)\.(lua|py)(\.txt)?\z)");
  std::error_code unreadable;
  const std::string name = file.filename().string();
  return surely.found_in(name) || (perhaps.found_in(name) && fs::is_regular_file(file, unreadable) &&
                                   os::read_file(file, 16 << 10).find("modproof.test") != std::string::npos);
}

class SuiteSearch {
 public:
  std::vector<fs::path> files;
  Names errors;

  // Links to folders are followed among tests, and at the top, where they may be addons.
  void search(const fs::path& folder, bool is_among_tests, bool is_top) {
    if (!seen_.insert(os::normal_path(folder)).second) return;
    std::map<std::string, os::Stamp> entries;
    if (!os::stamp_entries(folder.string(),
                           [&](const char* name, const os::Stamp& stamp) { entries[name] = stamp; }))
      errors.push_back(fmt::format("{}: error: this folder cannot be read, and may hold suites", folder.string()));
    for (const auto& [name, stamp] : entries) {
      os::heed_interrupt();
      const fs::path entry = folder / name;
      if (name.starts_with('.')) continue;
      std::error_code leads_nowhere;
      const bool is_for_tests = is_among_tests || is_named_for_tests(entry);
      if (stamp.is_folder() || (stamp.is_link() && fs::is_directory(entry, leads_nowhere))) {
        if (name == "node_modules" || is_tools_folder(entry) || is_fixture(entry)) continue;
        if (stamp.is_folder() || is_for_tests || is_top) search(entry, is_for_tests, false);
      } else if (name.ends_with(suite_suffix) || is_test_script(name)) {
        files.push_back(entry);
      } else if (!stamp.exists() ||
                 (stamp.is_link() && is_named_for_tests(entry) && !fs::exists(entry, leads_nowhere))) {
        errors.push_back(fmt::format("{}: error: this cannot be read, and may hold suites", entry.string()));
      } else if (is_misnamed_suite(entry, is_among_tests)) {
        errors.push_back(fmt::format(
            "{}: error: a suite's name must end with {}: rename it, or start its name with a dot to leave it out",
            entry.string(), suite_suffix));
      } else if (is_misnamed_script(entry)) {
        errors.push_back(fmt::format(
            "{}: error: a file of tests must end with {}: rename it, or start its name with a dot to leave it out",
            entry.string(), join({script_suffixes.begin(), script_suffixes.end()}, " or ")));
      }
    }
  }

 private:
  std::set<fs::path> seen_;
};

bool is_marked(const fs::path& folder, const std::vector<Pack>& packs) {
  return std::ranges::any_of(packs, [&](const Pack& pack) { return Addon::whole_kind(folder, pack) != nullptr; });
}

bool is_bundle(const fs::path& folder, const std::vector<Pack>& packs) {
  return std::ranges::any_of(packs, [&](const Pack& pack) {
    return std::ranges::any_of(pack.addons.manifests, [&](const ManifestFile& file) {
      return !file.bundle.empty() && fs::exists(folder / file.name);
    });
  });
}

// The nearest folder that has a manifest or a game's marker, or whose tests/ this is.
std::optional<fs::path> nearest_addon(const fs::path& start, const std::vector<Pack>& packs,
                                      const std::string& game_dir) {
  const fs::path home = os::normal_path(os::user_home_folder());
  const auto is_plain = [&](const fs::path& folder) {
    return std::ranges::any_of(packs, [&](const Pack& pack) { return is_plainly_for(folder, pack, game_dir); });
  };
  for (fs::path folder = start; folder.has_filename(); folder = folder.parent_path()) {
    const fs::path above = folder.parent_path();
    if (Addon::has_manifest(folder)) return folder;
    // Further up, a folder named tests may be any project's.
    if (is_named_for_tests(folder)) {
      const auto is_for = [&](const Pack& pack) { return Addon::looks_made_for(above, pack); };
      if ((folder == start && folder.filename() == "tests") || std::ranges::any_of(packs, is_for)) return above;
    }
    if (folder == home && folder != start) break;
    if (is_marked(folder, packs) || (folder == start && is_plain(folder))) return folder;
    if (fs::exists(folder / ".git")) break;
  }
  return std::nullopt;
}

}  // namespace

std::vector<fs::path> find_suites(const fs::path& path) {
  if (!fs::exists(path))
    throw Error("{} does not exist: name an addon, a folder of suites or a suite", path.string());
  if (!fs::is_directory(path)) return {path};
  SuiteSearch search;
  search.search(path, is_named_for_tests(os::normal_path(path)), true);
  if (!search.errors.empty()) throw InvalidFiles(join(search.errors, "\n"));
  return search.files;
}

std::vector<fs::path> find_users_of_frameworks(const fs::path& path, const std::vector<Pack>& packs) {
  std::vector<fs::path> users;
  for (const Pack& pack : packs) {
    if (pack.addons.frameworks.empty()) continue;
    const bool is_addon = Addon::looks_made_for(path, pack);
    for (const fs::path& folder : is_addon ? std::vector{path} : os::list_folder(path)) {
      if (!is_addon && (folder.filename().string().starts_with('.') || !Addon::looks_made_for(folder, pack)))
        continue;
      Addon addon{.folder = os::normal_path(folder), .id = "any"};
      try {
        addon.adapt_to(pack);
      } catch (const Error&) {
        continue;  // the game could not load it either
      }
      if (std::ranges::any_of(pack.addons.frameworks, [&](const Framework& one) { return addon.uses(one); }))
        users.push_back(addon.folder);
    }
  }
  return users;
}

std::optional<fs::path> addon_folder_of(const fs::path& file, const fs::path& path, const std::vector<Pack>& packs,
                                        const std::string& game_dir) {
  // As it was typed first: an addon's tests/ may be a link to elsewhere.
  const fs::path typed = fs::absolute(file).lexically_normal().parent_path();
  const fs::path resolved = os::normal_path(fs::absolute(file).parent_path());
  for (const fs::path& start :
       {os::normal_path(typed) == resolved ? typed : resolved, resolved, os::normal_path(file).parent_path()}) {
    std::optional<fs::path> addon = nearest_addon(start, packs, game_dir);
    if (!addon) continue;
    addon = os::normal_path(*addon);
    const fs::path named = os::normal_path(path);
    // A member is tested with all that comes with it.
    for (fs::path above = *addon; !Addon::has_manifest(*addon) && os::is_within(above, named);
         above = above.parent_path()) {
      const bool holds_it = std::ranges::any_of(packs, [&](const Pack& pack) {
        return find_named(pack.addons.folders, addon->parent_path().filename().string()) != nullptr &&
               above == addon->parent_path().parent_path() && above == named;
      });
      if (is_bundle(above, packs) || holds_it) addon = above;
    }
    return addon;
  }
  return std::nullopt;
}

bool is_plainly_for(const fs::path& folder, const Pack& pack, const std::string& game_dir) {
  if (Addon::whole_kind(folder, pack) != nullptr || Addon::own_game(folder, pack, false)) return true;
  if (!Addon::looks_made_for(folder, pack)) return false;
  Addon addon{.folder = folder, .id = "any"};
  addon.adapt_to(pack);
  if (Addon::whole_kind(addon.root, pack) != nullptr) return true;
  return addon.goes_whole_as(pack) == nullptr &&
         std::ranges::any_of(pack.addons.folders, [&](const AddonFolder& kind) {
           const std::vector<Addon::Item> items = addon.items_for(kind, pack);
           if (items.empty() || kind.sign || kind.over.empty() || kind.over == kind.to) return !items.empty();
           const auto game = Installation::find(pack, game_dir);
           return game && std::ranges::any_of(items, [&](const Addon::Item& item) {
                    return fs::exists(expand(kind.over, game->folders) / item.name);
                  });
         });
}

}  // namespace modproof
