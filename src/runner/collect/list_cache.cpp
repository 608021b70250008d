#include "runner/collect/list_cache.hpp"

#include "os/files/files.hpp"
#include "os/files/stamp.hpp"
#include "os/sha256.hpp"
#include "os/system.hpp"
#include "protocol/addon_copy.hpp"

namespace modproof {
namespace {

// Files up to `largest_read` bytes count by what they hold, and others by their size and date.
void describe_files(const fs::path& path, std::uint64_t largest_read, std::string& text, int links_left = 8) {
  const os::Stamp stamp = os::stamp_of(path);
  text += path.string() + '\0';
  if (stamp.is_link() && links_left > 0)
    return describe_files(os::normal_path(path), largest_read, text, links_left / 2);
  if (stamp.is_file())
    text +=
        stamp.size <= largest_read ? os::sha256_of_file(path) : fmt::format("{} {}", stamp.size, stamp.modified_ns);
  for (const fs::path& entry : stamp.is_folder() ? os::list_folder(path) : std::vector<fs::path>()) {
    os::heed_interrupt();
    if (!is_tools_folder(entry)) describe_files(entry, largest_read, text, links_left);
  }
}

}  // namespace

ListCache::ListCache(const Workspace& workspace, const Variant& variant, const StartSpec& spec,
                     const std::vector<Script*>& scripts)
    : scripts_(scripts) {
  constexpr std::uint64_t largest_script = 1 << 20;
  const Script& first = *scripts.at(0);
  const fs::path own = first.addon != nullptr ? first.addon->folder : first.file.parent_path();
  file_ = os::data_folder() / "lists" /
          os::sha256((first.framework != nullptr ? first.file : own).string()).substr(0, 16);
  const Installation& game = variant.game.value();
  std::string text = to_text({variant.seed, spec.environment.settings, spec.settings});
  std::set<fs::path> sources{own};
  for (const Addon* addon : spec.addons) sources.insert(addon->folder);
  for (const fs::path& folder : sources) describe_files(folder, folder == own ? largest_script : 0, text);
  std::vector<fs::path> others = built_in_addon_folders(workspace.pack, workspace.game_dir);
  others.insert(others.end(), {game.program, game.content, workspace.pack.folder, tools_folder() / "lua",
                               tools_folder() / "python"});
  for (const fs::path& path : others) describe_files(path, 0, text);
  key_ = os::sha256(text);
}

bool ListCache::fill_in() const {
  try {
    const Json kept = Json::parse(os::read_file(file_));
    if (kept.at("key") != key_) return false;
    std::vector<std::vector<ScriptTest>> lists;
    for (const Script* script : scripts_)
      lists.push_back(kept.at("scripts").at(script->file.string()).get<std::vector<ScriptTest>>());
    for (std::size_t i = 0; i < lists.size(); ++i) {
      scripts_[i]->tests = std::move(lists[i]);
      scripts_[i]->problem.clear();
    }
    return true;
  } catch (const Json::exception&) {
    return false;
  } catch (const Error&) {
    return false;
  }
}

void ListCache::keep() const noexcept {
  try {
    Json lists = Json::object();
    for (const Script* script : scripts_) {
      if (script->problem.empty()) lists[script->file.string()] = script->tests;
    }
    os::make_closed_folder(file_.parent_path());
    os::replace_file(file_, to_text({{"key", key_}, {"scripts", std::move(lists)}}));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): see the header
  }
}

}  // namespace modproof
