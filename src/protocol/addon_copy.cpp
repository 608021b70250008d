#include "protocol/addon_copy.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "os/files/fields.hpp"
#include "os/files/files.hpp"
#include "os/files/private_folder.hpp"
#include "os/files/territory.hpp"
#include "os/system.hpp"
#include "protocol/pattern.hpp"

namespace modproof {
namespace {

constexpr std::size_t most_addon_files = 500'000;
constexpr std::uint64_t most_addon_bytes = std::uint64_t{32} << 30;

std::string text_of(const os::Stamp& stamp) {
  return fmt::format("{} {} {} {} {} {} {:d}", static_cast<int>(stamp.type),
                     static_cast<unsigned>(stamp.permissions), stamp.size, stamp.identity, stamp.modified_ns,
                     stamp.changed_ns, stamp.is_fresh);
}

os::Stamp stamp_in(const std::string& text) {
  os::Stamp stamp;
  int type = 0;
  unsigned permissions = 0;
  std::istringstream(text) >> type >> permissions >> stamp.size >> stamp.identity >> stamp.modified_ns >>
      stamp.changed_ns >> stamp.is_fresh;
  stamp.type = static_cast<fs::file_type>(type);
  stamp.permissions = static_cast<fs::perms>(permissions);
  return stamp;
}

bool has_entry(const fs::path& folder, const char* name) { return os::stamp_of(folder / name).exists(); }

// Of a run, or of nights, with nothing of the user's beside that.
bool is_results_folder(const fs::path& folder) {
  if (!has_entry(folder, "junit.xml") && !has_entry(folder, "summary.md")) return false;
  static const Pattern ours(
      R"(\A(report\.json|junit\.xml|lcov\.info|found\.test\.json|\w+\.html|batches|summary\.md|\d{8}-[\d-]+|.*\.partial)\z)");
  const std::vector<fs::path> entries = os::list_folder(folder);
  return entries.size() > 1 && std::ranges::all_of(entries, [](const fs::path& entry) {
           return ours.found_in(entry.filename().string());
         });
}

}  // namespace

bool is_fixture(const fs::path& folder) { return has_entry(folder, "fixture.json") && has_entry(folder, "save"); }

bool is_tools_folder(const fs::path& folder) {
  static const fs::path data = os::normal_path(os::data_folder());
  const fs::path name = folder.filename();
  return name == ".git" || name == "modproof-out" || name == ".modproof-out" || folder == data ||
         os::PrivateFolder::is_one(folder) || is_results_folder(folder) ||
         (name == "batches" && has_entry(folder.parent_path(), "report.json"));
}

AddonCopy::AddonCopy(fs::path slot, const fs::path& name)
    : slot_(std::move(slot)), folder_(folder_in(slot_, name)) {
  load_ledger();
}

// The parts, an empty field, and four fields for each entry.
void AddonCopy::load_ledger() {
  const Names fields = os::read_fields(slot_ / "ledger");
  const auto gap = std::ranges::find(fields, "");
  parts_.assign(fields.begin(), gap);
  for (auto at = gap; fields.end() - at > 4; at += 4) ledger_[at[1]] = {at[2], stamp_in(at[3]), stamp_in(at[4])};
}

void AddonCopy::save_ledger() const {
  Names fields = parts_;
  fields.emplace_back();
  for (const auto& [path, entry] : ledger_)
    fields.insert(fields.end(), {path, entry.source, text_of(entry.original), text_of(entry.copy)});
  os::write_fields(slot_ / "ledger", fields);
}

// `way` has the real folders that led here, so that a link back to one of them ends.
void AddonCopy::survey(const fs::path& folder, const std::string& prefix, std::vector<fs::path>& way,
                       Ledger& found) const {
  way.push_back(folder);
  os::stamp_entries(folder.string(), [&](const char* name, os::Stamp stamp) {
    os::heed_interrupt();
    if (prefix.empty() && !parts_.empty() && std::ranges::count(parts_, name) == 0) return;
    fs::path source = folder / name;
    if (stamp.is_link()) {
      std::error_code leads_nowhere;
      source = fs::canonical(source, leads_nowhere);
      stamp = os::stamp_of(source);
      if (std::ranges::any_of(way, [&](const fs::path& passed) { return os::is_within(passed, source); })) return;
    }
    if (!stamp.is_file() && (!stamp.is_folder() || is_tools_folder(source) || is_fixture(source))) return;
    const std::string path = prefix + "/" + name;
    found[path] = {source.string(), stamp, {}};
    if (found.size() > most_addon_files)
      throw Error("{} has more than the limit of {} files for an addon", way.front().string(), most_addon_files);
    if (stamp.is_folder()) survey(source, path, way, found);
  });
  way.pop_back();
}

void AddonCopy::remove_strays(const std::string& prefix, const Ledger& wanted) const {
  const fs::path folder = folder_.string() + prefix;
  fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add);
  for (const fs::path& entry : os::list_folder(folder)) {
    const std::string path = prefix + "/" + entry.filename().string();
    const auto known = wanted.find(path);
    if (known == wanted.end()) {
      os::Territory(folder_).remove(entry);
    } else if (os::stamp_of(entry).is_folder()) {
      remove_strays(path, wanted);
    }
  }
}

void AddonCopy::update(const fs::path& source, bool undoes_writes) {
  Ledger wanted;
  std::vector<fs::path> way;
  survey(source, "", way, wanted);
  std::uint64_t bytes = 0;
  for (const auto& item : wanted) bytes += item.second.original.size;
  if (bytes > most_addon_bytes)
    throw Error("{} has more than the limit of {} GiB for an addon", source.string(), most_addon_bytes >> 30);

  const os::Territory own(folder_);
  if (!os::stamp_of(folder_).is_folder()) own.remove();
  own.make_folder(folder_);
  if (undoes_writes) remove_strays("", wanted);
  for (const auto& item : ledger_) {
    if (!wanted.contains(item.first)) own.discard(folder_.string() + item.first);
  }
  for (auto& [path, entry] : wanted) {
    const fs::path copy = folder_.string() + path;
    const os::Stamp now = os::stamp_of(copy);
    if (now.exists() && now.type != entry.original.type) own.remove(copy);
    if (entry.original.is_folder()) {
      own.make_folder(copy);
      continue;
    }
    const auto earlier = ledger_.find(path);
    if (earlier != ledger_.end() && now.is_file() && earlier->second.original.vouches_for(entry.original) &&
        (!undoes_writes || earlier->second.copy.vouches_for(now))) {
      entry.copy = earlier->second.copy;
      continue;
    }
    if (!std::ifstream(fs::path(entry.source))) continue;  // nor could the game read it
    own.copy(entry.source, copy, entry.original.permissions | fs::perms::owner_read | fs::perms::owner_write);
    // With an old date, any write shows in the stamp.
    os::set_modified(copy, entry.original.modified_ns);
    entry.copy = os::stamp_of(copy);
  }
  ledger_ = std::move(wanted);
  save_ledger();
}

void AddonCopy::renew(const fs::path& source, const Names& parts) {
  parts_ = parts;
  update(source, true);
}

void AddonCopy::take_edits(const fs::path& source) { update(source, false); }

bool AddonCopy::is_large() const {
  constexpr std::uint64_t cost_of_a_file = 32 << 10;
  std::uint64_t cost = 0;
  for (const auto& item : ledger_) cost += item.second.original.size + cost_of_a_file;
  return cost > std::uint64_t{8} << 20;
}

std::optional<AddonCopy::Original> AddonCopy::original_of(const std::string& file, const os::Stamp& now) const {
  const std::string root = folder_.string();
  const auto found = file.starts_with(root) ? ledger_.find(file.substr(root.size())) : ledger_.end();
  if (found == ledger_.end() || !found->second.copy.vouches_for(now)) return std::nullopt;
  return Original{found->second.source, found->second.original};
}

}  // namespace modproof
