#include "runner/session/launch_record.hpp"

#include "os/files/files.hpp"
#include "os/files/territory.hpp"
#include "os/network/endpoint.hpp"
#include "os/system.hpp"
#include "runner/addon/addon.hpp"
#include "runner/guard/game_lock.hpp"
#include "runner/guard/project.hpp"
#include "steps/internal.hpp"

namespace modproof {

MODPROOF_JSON_FIELDS(LaunchRecord, tree.process, tree.started, pid, endpoint, log, program)

namespace {

constexpr const char* record_name = "launch.json";

fs::path slot_folder(int number) {
  return os::data_folder() / (number == 1 ? "launch" : fmt::format("launch-{}", number));
}

std::optional<LaunchRecord> record_in(const fs::path& folder) {
  try {
    const Json json = Json::parse(os::read_file(folder / record_name));
    auto record = json.get<LaunchRecord>();
    record.project = json.value("project", this_project());
    record.addons = json.value("addons", Names());
    record.folder = folder;
    return record;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

bool is_in_another_addon(fs::path folder, const LaunchRecord& record) {
  const auto is_in_its = [&](const std::string& addon) { return os::is_within(folder, addon); };
  if (std::ranges::any_of(record.addons, is_in_its)) return false;
  const std::vector<Pack> packs = all_packs();
  for (; folder != record.project; folder = folder.parent_path()) {
    const auto is_marked = [&](const Pack& pack) { return Addon::whole_kind(folder, pack) != nullptr; };
    if (Addon::has_manifest(folder) || std::ranges::any_of(packs, is_marked)) return true;
  }
  return false;
}

}  // namespace

std::vector<LaunchRecord> LaunchRecord::all() {
  std::vector<LaunchRecord> records;
  for (int number = 1; fs::exists(slot_folder(number)); ++number) {
    if (auto record = record_in(slot_folder(number))) records.push_back(std::move(*record));
  }
  return records;
}

std::optional<LaunchRecord> LaunchRecord::nearest() {
  const fs::path here = this_project();
  std::optional<LaunchRecord> above;
  std::vector<LaunchRecord> below;
  for (const LaunchRecord& record : all()) {
    const fs::path project = record.project;
    // Any project lies in those.
    const bool is_common = os::is_within(os::normal_path(os::user_home_folder()), project);
    if (project == here || (os::is_within(here, project) && !is_common && !is_in_another_addon(here, record))) {
      if (!above || os::is_within(project, above->project)) above = record;
    } else if (os::is_within(project, here) && os::is_running(record.tree)) {
      below.push_back(record);
    }
  }
  return !above && below.size() == 1 ? below[0] : above;
}

std::optional<LaunchRecord> LaunchRecord::with_endpoint(const std::string& name) {
  for (const LaunchRecord& record : all()) {
    if (name == record.endpoint || name == fmt::format("modproof-{}", record.pid)) return record;
  }
  return std::nullopt;
}

void LaunchRecord::save() const {
  Json json = *this;
  json["project"] = project;
  json["addons"] = addons;
  os::replace_file(folder / record_name, to_text(json, 2));
}

void LaunchRecord::stop() const {
  os::end_detached(tree);
  // A launch may have taken the folder meanwhile.
  if (const auto now = record_in(folder); now && now->tree.process == tree.process)
    os::Territory(folder).remove(folder / record_name);
  remove_marker(program);
}

LaunchSlot::LaunchSlot() : locks_{os::FolderLock(project_data_folder())} {
  if (locks_[0].is_contested())
    throw Busy("another launch from this folder is under way: try again when it is done");
  for (const LaunchRecord& record : LaunchRecord::all()) {
    if (record.project == this_project()) earlier_ = record;
  }
  for (int number = 1;; ++number) {
    folder_ = slot_folder(number);
    os::make_closed_folder(folder_);
    const os::FolderLock lock(folder_);
    const std::optional<LaunchRecord> record = record_in(folder_);
    const bool is_free = !record || record->project == this_project() ||
                         (!os::is_running(record->tree) && !fs::exists(record->project));
    if (lock.is_contested() || !is_free) continue;
    locks_.push_back(lock);
    return;
  }
}

void remove_marker(const fs::path& program) {
  const fs::path marker = program.parent_path() / internal::marker_file;
  try {
    if (fs::is_regular_file(marker)) os::Territory(marker).remove();
  } catch (const fs::filesystem_error& error) {
    throw Error("cannot remove {}, which keeps the test host on: {}", marker.string(), error.code().message());
  }
}

std::string other_launches() {
  Names others;
  for (const LaunchRecord& record : LaunchRecord::all()) {
    if (os::is_running(record.tree))
      others.push_back(fmt::format("modproof-{} from {}", record.pid, record.project));
  }
  return others.empty() ? "" : fmt::format(" for this folder (--endpoint names another: {})", join(others));
}

std::string find_endpoint(const std::string& given) {
  const std::optional<LaunchRecord> launch =
      given.empty() ? LaunchRecord::nearest() : LaunchRecord::with_endpoint(given);
  if (!given.empty() && !launch) return given;
  if (!launch)
    throw os::Disconnected("no game is running{}: start one with `modproof launch --test-host`", other_launches());
  if (!os::is_running(launch->tree)) throw os::Disconnected("the launched game has ended: see {}", launch->log);
  if (launch->endpoint.empty()) throw os::Disconnected("the test host is off: launch again with --test-host");
  return launch->endpoint;
}

}  // namespace modproof
