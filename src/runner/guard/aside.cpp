#include "runner/guard/aside.hpp"

#include <algorithm>

#include "os/files/fields.hpp"
#include "os/files/files.hpp"
#include "os/files/stamp.hpp"
#include "os/files/territory.hpp"
#include "os/system.hpp"

// The hiding place has the player's files in a folder whose name tells how far things are: `leaving`, `originals`
// while the start has their place, and `returning`.
namespace modproof {
namespace {

constexpr const char* aside_format = "2";
constexpr const char* moved_file = "moved";

// A folder that changes its parent must be writable.
void move_entry(const fs::path& from, const fs::path& to) {
  const os::Stamp stamp = os::stamp_of(from);
  const bool is_closed = stamp.is_folder() && (stamp.permissions & fs::perms::owner_write) == fs::perms::none;
  if (is_closed) fs::permissions(from, fs::perms::owner_write, fs::perm_options::add);
  os::Territory(from).move(from, os::Territory(to), to);
  if (is_closed) fs::permissions(to, stamp.permissions);
}

// Throws if it cannot be read, which must never pass for being empty.
std::vector<fs::path> all_entries(const fs::path& folder) { return {fs::directory_iterator(folder), {}}; }

void open_to_owner(const fs::path& folder) {
  std::error_code not_ours;
  if ((os::stamp_of(folder).permissions & fs::perms::owner_all) != fs::perms::owner_all)
    fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, not_ours);
}

}  // namespace

std::string Aside::mark_of(const fs::path& place, const fs::path& file) {
  const os::Stamp stamp = os::stamp_of(file);
  return fmt::format("{} {} {}", stamp.size, stamp.modified_ns, place.generic_string());
}

void Aside::make(const fs::path& record, const fs::path& folder, const Names& names, const Names& ours) {
  const os::Stamp stamp = os::stamp_of(folder);
  Names fields{aside_format,
               folder.string(),
               fmt::format(".modproof-aside-{}-{}", os::process_id(), record.filename().string()),
               std::to_string(static_cast<unsigned>(stamp.permissions)),
               std::to_string(stamp.modified_ns),
               std::to_string(os::stamp_of(folder.parent_path()).modified_ns)};
  fields.insert(fields.end(), names.begin(), names.end());
  os::write_fields(record / "ours", ours);
  os::write_fields(record / "entry", fields);
  os::flush_to_disk(record / "entry");
  load(record).value().move_out();
}

std::optional<Aside> Aside::load(const fs::path& record) {
  const Names fields = os::read_fields(record / "entry");
  // A power cut can leave it unfinished, but only before the first change.
  if (fields.size() < 6 && !fs::exists(record / moved_file) && !fs::exists(record / "aside")) return std::nullopt;
  if (fields.size() < 6 || fields[0] != aside_format)
    throw Error("{} is damaged, or of a later release of modproof", record.string());
  Aside aside;
  aside.record_ = record;
  aside.folder_ = fields[1];
  aside.hidden_name_ = fields[2];
  aside.permissions_ = static_cast<fs::perms>(std::stoul(fields[3]));
  aside.date_ = std::stoll(fields[4]);
  aside.parents_date_ = std::stoll(fields[5]);
  aside.names_.assign(fields.begin() + 6, fields.end());
  return aside;
}

// The best first: out of the game's sight. A move cannot leave its disk.
std::vector<fs::path> Aside::hiding_places() const {
  return {record_ / "aside", folder_.parent_path() / hidden_name_, folder_ / hidden_name_};
}

std::optional<fs::path> Aside::hiding_place() const {
  for (const fs::path& place : hiding_places()) {
    if (fs::exists(place)) return place;
  }
  return std::nullopt;
}

std::vector<fs::path> Aside::entries_in_scope() const {
  std::vector<fs::path> entries = names_.empty() ? all_entries(folder_) : std::vector<fs::path>();
  for (const std::string& name : names_) entries.push_back(folder_ / name);
  std::erase_if(entries, [&](const fs::path& entry) {
    return entry.filename() == hidden_name_ || !os::stamp_of(entry).exists();
  });
  return entries;
}

void Aside::move_out() const {
  const std::vector<fs::path> places = hiding_places();
  const os::Territory nearest(places.back());
  if (names_.empty()) open_to_owner(folder_);
  os::make_closed_folder(nearest.root());
  const auto hidden = std::ranges::find_if(places, [&](const fs::path& place) {
    return place == places.back() || nearest.try_to_move(nearest.root(), os::Territory(place), place);
  });
  if (names_.empty() && *hidden == places.back()) {
    throw Error(
        "your files in {} cannot be moved out of the game's reach: set MODPROOF_DATA_DIR to a folder on its disk",
        folder_.string());
  }
  fs::create_directory(*hidden / "leaving");
  for (const fs::path& entry : entries_in_scope()) move_entry(entry, *hidden / "leaving" / entry.filename());
  move_entry(*hidden / "leaving", *hidden / "originals");
  os::write_file(record_ / moved_file, hidden->string());
}

void Aside::take_as_found(const fs::path& entry, const fs::path& hidden) const {
  fs::path place = hidden / "found" / entry.filename();
  fs::create_directory(place.parent_path());
  while (os::stamp_of(place).exists()) place += ".later";
  move_entry(entry, place);
}

void Aside::put_back() const {
  const std::optional<fs::path> hidden = hiding_place();
  if (!hidden && fs::exists(record_ / moved_file))
    throw Error("your files were moved to {}, which is not there now", os::read_file(record_ / moved_file));
  if (!hidden) return;
  fs::create_directories(folder_);
  if (names_.empty()) open_to_owner(folder_);
  if (fs::exists(*hidden / "originals")) {
    for (const fs::path& entry : entries_in_scope()) take_as_found(entry, *hidden);
    move_entry(*hidden / "originals", *hidden / "returning");
  }
  for (const char* stage : {"leaving", "returning"}) {
    for (const fs::path& original :
         fs::exists(*hidden / stage) ? all_entries(*hidden / stage) : std::vector<fs::path>()) {
      const fs::path place = folder_ / original.filename();
      if (os::stamp_of(place).exists()) take_as_found(place, *hidden);
      move_entry(original, place);
    }
  }
  os::flush_to_disk(folder_);
}

std::vector<Backup::Moved> Aside::found(bool only_others) const {
  const std::optional<fs::path> hidden = hiding_place();
  if (!hidden) return {};
  const fs::path found = *hidden / "found";
  const Names marks = os::read_fields(record_ / "ours");
  const std::set<std::string> ours(marks.begin(), marks.end());
  std::set<fs::path> with_others;
  for (const fs::path& file : os::list_files(found)) {
    if (os::stamp_of(found / file).is_file() && !ours.contains(mark_of(folder_ / file, found / file))) {
      with_others.insert(*file.begin());
    } else if (only_others && os::stamp_of(found / file).is_file()) {
      os::Territory(found).discard(found / file);
    }
  }
  if (names_.empty() && !with_others.empty()) return {{folder_, found}};
  std::vector<Backup::Moved> places;
  for (const fs::path& name : with_others) places.push_back({folder_ / name, found / name});
  return places;
}

void Aside::close() const {
  const os::Territory record(record_);
  record.remove(record_ / moved_file);
  if (const auto hidden = hiding_place()) {
    os::Territory(*hidden).remove();
    if (*hidden == hiding_places()[1]) os::set_modified(folder_.parent_path(), parents_date_);
  }
  std::error_code not_ours;
  if (names_.empty() && os::stamp_of(folder_).permissions != permissions_)
    fs::permissions(folder_, permissions_, not_ours);
  os::set_modified(folder_, date_);
  record.remove();
}

}  // namespace modproof
