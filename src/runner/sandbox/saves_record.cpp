#include "runner/sandbox/saves_record.hpp"

#include "os/calendar.hpp"
#include "os/files/files.hpp"
#include "runner/guard/bounded_store.hpp"

namespace modproof {

SavesRecord::SavesRecord(const Sandbox& sandbox, const Pack& pack, const Fixture* fixture)
    : sandbox_(sandbox),
      fixture_(fixture),
      privacy_(pack.saves.private_data),
      parts_{{"save/", sandbox.saves().generic_string() + "/"},
             {"storage/", sandbox.storage().generic_string() + "/"}} {
  // In the player's own folder, a file that a sync client brings cannot be told from one of the test's.
  if (std::string_view(sandbox.guard_of_saves()) != "journal") return;
  closed_folder_ = local_time("%Y%m%d-%H%M%S") + sandbox.root().extension().string();
  remove_oldest_beyond_limit(os::list_folder(KeptSaves::closed_store()));
}

std::string SavesRecord::name_of(const std::string& path) const {
  for (const auto& [part, folder] : parts_) {
    if (path.starts_with(folder)) return part + path.substr(folder.size());
  }
  return {};
}

fs::path SavesRecord::place_for(KeptSaves& kept) const {
  if (closed_folder_.empty()) return kept.folder;
  os::make_closed_folder(KeptSaves::closed_store());
  kept.elsewhere = closed_folder_ + "/" + kept.folder.filename().string();
  return KeptSaves::closed_store() / kept.elsewhere;
}

bool SavesRecord::keep(KeptSaves kept, const FolderState& before, const FolderState::Changes& changes, bool stays) {
  SavesLayer layer;
  for (const auto& [path, now] : changes) {
    const std::string name = name_of(path);
    if (name.empty()) continue;
    const auto earlier = before.entries().find(path);
    const bool was_file = earlier != before.entries().end() && earlier->second.stamp.is_file();
    if (now.is_file()) layer.files[name] = {path, was_file ? earlier->second.content : fs::path(), now.permissions};
    if (was_file && !now.is_file()) layer.removed.push_back(name);
  }
  if (layer.files.empty() && layer.removed.empty()) return false;
  const fs::path place = place_for(kept);
  if (below_.empty()) {
    SavesLayer::Files ready;
    for (const auto& [path, entry] : before.entries()) {
      if (entry.stamp.is_file() && !name_of(path).empty())
        ready[name_of(path)] = {entry.content, {}, entry.stamp.permissions};
    }
    SavesLayer::first(std::move(ready), fixture_, privacy_).write(place.parent_path() / "ready", privacy_);
    below_ = "ready";
  }
  layer.below = below_;
  layer.write(place, privacy_);
  kept.write_origin();
  if (stays) below_ = place.filename().string();
  return true;
}

void SavesRecord::keep_whole(KeptSaves kept) {
  const std::vector<fs::path> addons = sandbox_.delivered();
  SavesLayer::Files files;
  for (const auto& [part, folder] : parts_) {
    for (const fs::path& file : os::list_files(folder)) {
      const fs::path path = fs::path(folder) / file;
      const os::Stamp stamp = os::stamp_of(path);
      if (stamp.is_file() &&
          std::ranges::none_of(addons, [&](const fs::path& addon) { return os::is_within(path, addon); }))
        files[part + file.generic_string()] = {path, {}, stamp.permissions};
    }
  }
  SavesLayer::first(std::move(files), fixture_, privacy_).write(place_for(kept), privacy_);
  kept.write_origin();
}

std::optional<std::string> SavesRecord::note() const {
  const std::set<std::string>& secrets = privacy_.left_out();
  if (secrets.empty()) return std::nullopt;
  return "left out of the kept saves, as private: " + shortened(join({secrets.begin(), secrets.end()}), 1000);
}

}  // namespace modproof
