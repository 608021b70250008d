#include "runner/plan/fingerprint.hpp"

#include "os/files/files.hpp"
#include "os/sha256.hpp"
#include "os/system.hpp"
#include "protocol/addon_copy.hpp"

namespace modproof {
namespace {

// Without what a run leaves there: results, and its own output.
std::string hash_of_content(const fs::path& path, int depth = 0) {
  constexpr int deepest = 24;  // links may lead in a circle
  static const Pattern of_no_concern(R"(\A\.|\.(log|out)\z|\A(report\.json|junit\.xml|index\.html|lcov\.info)\z)");
  std::error_code unreadable;
  if (fs::is_regular_file(path, unreadable)) return os::sha256_of_file(path);
  std::string entries;
  for (const fs::path& entry : depth < deepest ? os::list_folder(path) : std::vector<fs::path>()) {
    if (of_no_concern.found_in(entry.filename().string()) || is_tools_folder(entry) ||
        os::prints_to(stdout, entry) || os::prints_to(stderr, entry) ||
        (fs::is_symlink(entry) && os::is_within(os::normal_path(path), os::normal_path(entry))))
      continue;
    const std::string hash = hash_of_content(entry, depth + 1);
    if (!hash.empty()) entries += fmt::format("{}/{}", entry.filename().string(), hash);
  }
  return entries.empty() ? "" : os::sha256(entries);
}

}  // namespace

std::string fingerprint_of_content(const std::vector<PlannedTest>& tests, const Pack& pack,
                                   const std::optional<Installation>& game) {
  std::set<fs::path> places{pack.folder / "game.json"};
  if (game && !game->content.empty()) places.insert(game->content);
  for (const PlannedTest& test : tests) {
    places.insert(test.suite->file);
    for (const Addon* addon : test.spec->addons) places.insert(addon->folder);
    for (const auto& change : test.changes) {
      for (const Addon* addon : change->addons) places.insert(addon->folder);
    }
    if (test.spec->fixture) places.insert(test.spec->fixture->manifest());
  }
  std::set<std::string> hashes;
  for (const fs::path& place : places) hashes.insert(hash_of_content(place));
  return os::sha256(join({hashes.begin(), hashes.end()})).substr(0, 16);
}

}  // namespace modproof
