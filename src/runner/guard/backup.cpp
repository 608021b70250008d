#include "runner/guard/backup.hpp"

#include <algorithm>

#include "os/calendar.hpp"
#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "os/system.hpp"
#include "protocol/document.hpp"
#include "runner/guard/mirror.hpp"

namespace modproof {
namespace {

constexpr const char* manifest_name = "backup.json";

void add_place(Backup& backup, const std::string& path, const std::string& sha256) {
  backup.places.push_back({path, sha256, backup.folder / "files" / std::to_string(backup.places.size() + 1)});
}

void flush(const fs::path& place) {
  fs::path folder = place;
  while (!fs::is_directory(fs::symlink_status(folder))) folder = folder.parent_path();
  os::flush_to_disk(folder);
}

std::string manifest_of(const Backup& backup) {
  Json places = Json::array();
  for (const Backup::Place& place : backup.places)
    places.push_back({{"path", place.path}, {"sha256", place.sha256}});
  return to_text({{"schema", 1}, {"created", backup.created}, {"reason", backup.reason}, {"places", places}}, 2) +
         "\n";
}

void copy_places(Backup& backup, const std::vector<Backup::Moved>& moved) {
  os::make_closed_folder(backup.folder);
  fs::create_directories(backup.folder / "files");
  for (const Backup::Moved& item : moved) {
    require_utf8(item.path);
    add_place(backup, item.path.string(), "");
    Backup::Place& place = backup.places.back();
    if (os::is_within(os::normal_path(backup.folder), item.source)) {
      throw Error("{} would be backed up into itself: choose another folder than {}", place.path,
                  backup.folder.string());
    }
    os::outlast_locks([&] {
      mirror(item.source, place.copy);
      place.sha256 = hash_of_tree(place.copy);
      if (hash_of_tree(item.source) != place.sha256) {
        throw Error("{} changed while it was backed up: close what uses it, and try again", place.path);
      }
    });
  }
  flush(backup.folder);
  os::replace_file(backup.folder / manifest_name, manifest_of(backup));
  os::flush_to_disk(backup.folder / manifest_name);
}

}  // namespace

Backup Backup::take(const fs::path& folder, const std::vector<fs::path>& paths, const std::string& reason) {
  std::vector<Moved> unmoved;
  for (const fs::path& path : paths) unmoved.push_back({path, path});
  return take_moved(folder, unmoved, reason);
}

Backup Backup::take_moved(const fs::path& folder, const std::vector<Moved>& moved, const std::string& reason) {
  Backup backup{folder, utc_timestamp(), reason, {}};
  try {
    copy_places(backup, moved);
  } catch (const std::runtime_error& error) {
    os::Territory(folder).discard();
    throw Error("cannot back up in {}: {}", folder.string(), os::describe(error));
  } catch (...) {
    os::Territory(folder).discard();
    throw;
  }
  return backup;
}

bool Backup::is_in(const fs::path& folder) { return fs::exists(folder / manifest_name); }

Backup Backup::load(const fs::path& folder) {
  Backup backup{folder};
  const Document document(folder / manifest_name);
  if (document.has_root()) {
    Fields fields(document.root());
    fields.require_schema();
    backup.created = fields.required_text("created");
    backup.reason = fields.required_text("reason");
    for (const Node& node : fields.items("places")) {
      Fields place(node);
      const std::string path = place.required_text("path");
      add_place(backup, path, place.required_text("sha256"));
    }
  }
  document.throw_if_errors();
  return backup;
}

Backup Backup::narrowed_to(const std::vector<fs::path>& paths) const {
  Backup narrow{folder, created, reason, {}};
  for (const Place& place : places) {
    const std::size_t earlier = narrow.places.size();
    for (const fs::path& path : paths) {
      if (path == place.path || !os::is_within(path, place.path)) continue;
      if (!has_hash(place.copy, place.sha256))
        throw Error("the backup {} is damaged: choose another", folder.string());
      const fs::path copy = place.copy / path.lexically_relative(place.path);
      narrow.places.push_back({path.string(), hash_of_tree(copy), copy});
    }
    if (narrow.places.size() == earlier) narrow.places.push_back(place);
  }
  return narrow;
}

std::vector<fs::path> Backup::changed() const {
  std::vector<fs::path> paths;
  for (const Place& place : places) {
    if (!has_hash(place.path, place.sha256)) paths.emplace_back(place.path);
  }
  return paths;
}

bool Backup::is_whole() const {
  return std::ranges::all_of(places, [&](const Place& place) { return has_hash(place.copy, place.sha256); });
}

void Backup::put_back(const std::vector<fs::path>& paths) const {
  if (!is_whole()) throw Error("the copies in {} are damaged", folder.string());
  const os::Uninterrupted to_the_end;
  std::vector<const Place*> chosen;
  for (const Place& place : places) {
    if (std::ranges::find(paths, fs::path(place.path)) != paths.end()) chosen.push_back(&place);
  }
  const auto put_one_back = [&](const Place& place) {
    const fs::path& copy = place.copy;
    try {
      if (fs::exists(fs::symlink_status(copy))) fs::create_directories(fs::path(place.path).parent_path());
      mirror(copy, place.path);
    } catch (const std::runtime_error& error) {
      throw Error("cannot put {} back: {}; its copy is {}", place.path, os::describe(error), copy.string());
    }
    if (!has_hash(place.path, place.sha256)) {
      throw Error("{} changed while it was put back: close what uses it; its copy is {}", place.path,
                  copy.string());
    }
  };
  for (const Place* place : chosen) os::outlast_locks([&] { put_one_back(*place); });
  for (const Place* place : chosen) flush(place->path);
}

void Backup::remove() const {
  const os::Territory own(folder);
  own.remove(folder / manifest_name);
  flush(folder);
  own.remove();
}

fs::path backups_of(const std::string& game, const fs::path& chosen) {
  return (chosen.empty() ? os::data_folder() / "backups" : fs::absolute(chosen)) / game;
}

std::vector<Backup> list_backups(const fs::path& store) {
  std::vector<Backup> backups;
  for (const fs::path& folder : os::list_folder(store)) {
    try {
      if (Backup::is_in(folder)) backups.push_back(Backup::load(folder));
    } catch (const InvalidFiles&) {
      backups.push_back({folder, "", "damaged", {}});
    }
  }
  return backups;
}

// The number keeps them in order, whatever the clock does.
fs::path next_backup_folder(const fs::path& store) {
  long last = 0;
  for (const fs::path& folder : os::list_folder(store))
    last = std::max(last, std::strtol(folder.filename().string().substr(0, 6).c_str(), nullptr, 10));
  os::make_closed_folder(store);
  while (true) {
    fs::path folder = store / fmt::format("{:05}-{}", ++last, local_time("%Y%m%d-%H%M%S"));
    if (fs::create_directory(folder)) return folder;
  }
}

}  // namespace modproof
