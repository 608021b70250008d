#include "runner/report/run_folder.hpp"

#include <algorithm>
#include <vector>

#include "os/calendar.hpp"
#include "os/files/files.hpp"
#include "os/files/stamp.hpp"
#include "os/files/territory.hpp"
#include "os/system.hpp"
#include "protocol/json.hpp"
#include "protocol/pattern.hpp"
#include "runner/guard/project.hpp"
#include "runner/report/page.hpp"

namespace modproof {
namespace {

constexpr std::size_t runs_remembered = 100;
constexpr const char* default_parent = "modproof-out";

// Of this project.
struct History {
  Names folders;  // the latest first
  Json failed;    // in the latest run of tests
};
MODPROOF_JSON_FIELDS(History, folders, failed)

fs::path history_file() { return project_data_folder() / "runs.json"; }

History load_history() {
  try {
    return Json::parse(os::read_file(history_file())).get<History>();
  } catch (const std::exception&) {
    return {};
  }
}

bool is_file_like(const fs::path& file, const char* pattern) {
  constexpr std::size_t head_bytes = 4096;
  return os::stamp_of(file).is_file() && Pattern(pattern).found_in(os::read_file(file, head_bytes));
}

bool is_batch(const fs::path& folder) {
  return os::stamp_of(folder).is_folder() && Pattern(R"(\A[1-9]\d*\z)").found_in(folder.filename().string());
}

void require_ours(const fs::path& folder, bool with_batches, bool with_coverage = false) {
  const bool has_report =
      is_file_like(folder / "report.json", R"re(\A\s*\{\s*"schema":\s*\d+,\s*"run":[\s\S]*"game_starts":)re");
  const std::vector<std::pair<std::string, bool>> is_ours{
      {"report.json", has_report},
      {"junit.xml", is_file_like(folder / "junit.xml", R"(<testsuites name="modproof")")},
      {lcov_name, !with_coverage || is_our_lcov(folder / lcov_name)},
      {"batches", !with_batches || (has_report && os::stamp_of(folder / "batches").is_folder())}};
  for (const auto& [name, ours] : is_ours) {
    if (ours || !os::stamp_of(folder / name).exists()) continue;
    throw Error("{} is no part of a report of modproof, and would be overwritten: choose another --out",
                (folder / name).string());
  }
}

RunFolder claim(const fs::path& folder) {
  require_ours(folder, true);
  fs::create_directories(folder);
  const os::FolderLock lock(folder);
  if (lock.is_contested()) throw Error("another run is writing to {}: choose another --out", folder.string());
  return {folder, lock};
}

[[noreturn]] void refuse(const fs::filesystem_error& error) {
  throw Error("cannot write the results to {}: {}: choose a folder with --out", error.path1().string(),
              error.code().message());
}

}  // namespace

fs::path make_dated_folder(fs::path parent) {
  if (parent.empty() && fs::is_symlink(default_parent)) {
    throw Error("{} is a link, and nothing is written through it unasked: choose a folder with --out",
                default_parent);
  }
  if (parent.empty()) parent = default_parent;
  const std::string name = local_time("%Y%m%d-%H%M%S");
  fs::path folder = parent / name;
  try {
    fs::create_directories(parent);
    for (int copy = 2; !fs::create_directory(folder); ++copy)
      folder.replace_filename(fmt::format("{}-{}", name, copy));
  } catch (const fs::filesystem_error& error) {
    refuse(error);
  }
  return folder;
}

RunFolder make_run_folder(const fs::path& path) {
  try {
    RunFolder folder = claim(path);
    const os::Territory batches(folder.path / "batches");
    for (const fs::path& entry : os::list_folder(batches.root())) {
      if (is_batch(entry)) batches.remove(entry);
    }
    if (os::list_folder(batches.root()).empty()) batches.remove();
    return folder;
  } catch (const fs::filesystem_error& error) {
    refuse(error);
  }
}

void write_results(const Report& report, const fs::path& folder) {
  const auto remove_earlier = [&] {
    for (const char* name : {"report.json", "junit.xml"}) os::Territory(folder / name).discard();
    os::Territory(page_file(folder)).discard();
    if (is_our_lcov(folder / lcov_name)) os::Territory(folder / lcov_name).discard();
  };
  // Another tool may have written there during the run.
  const os::Uninterrupted to_the_end;
  require_ours(folder, false, report.coverage.has_value());
  // On a full disk, the earlier report's room may be enough.
  for (bool is_last_try = false;; is_last_try = true) {
    try {
      report.write(folder);
      return;
    } catch (const std::runtime_error& error) {
      remove_earlier();
      if (is_last_try)
        throw Error("the report is not written: {}: make room, or choose another --out", os::describe(error));
    }
  }
}

void write_refusal(const Report& report, const fs::path& folder) { write_results(report, claim(folder).path); }

void remember_run(const fs::path& folder, const Report* report) noexcept {
  try {
    History history = load_history();
    if (report != nullptr) {
      history.failed = Json::array();
      for (const TestResult& test : report->tests) {
        if (test.status != Status::pass && test.status != Status::skipped)
          history.failed.push_back(test.suite + "/" + test.id);
      }
    }
    const std::string latest = os::normal_path(folder).string();
    std::erase(history.folders, latest);
    history.folders.insert(history.folders.begin(), latest);
    history.folders.resize(std::min(history.folders.size(), runs_remembered));
    os::replace_file(history_file(), to_text(history, 1));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): see the header
  }
}

Names last_failed() {
  const Json failed = load_history().failed;
  if (failed.is_null()) throw Error("--last-failed: no earlier run from this folder is known");
  return failed.get<Names>();
}

std::optional<fs::path> last_run() {
  for (const fs::path folder : load_history().folders) {
    if (fs::exists(folder / "batches")) return folder;
  }
  return std::nullopt;
}

fs::path find_run(const std::string& name) {
  if (fs::is_directory(name)) return name;
  if (fs::is_directory(fs::path(default_parent) / name)) return fs::path(default_parent) / name;
  for (const fs::path folder : load_history().folders) {
    if (folder.filename() == name && fs::is_directory(folder)) return folder;
  }
  throw Error("there is no run {}: give its folder, or its name in {}/", name, default_parent);
}

bool is_taken_for_addon(const fs::path& folder, const std::vector<Pack>& packs) {
  const fs::path place = os::normal_path(folder);
  const auto bundles_it = [&](const ManifestFile& file) {
    const bool is_own = file.bundle == ".";
    return !file.bundle.empty() && (is_own || place.parent_path().filename() == file.bundle) &&
           fs::exists((is_own ? place.parent_path() : place.parent_path().parent_path()) / file.name);
  };
  return !place.filename().string().starts_with('.') && std::ranges::any_of(packs, [&](const Pack& pack) {
    return std::ranges::any_of(pack.addons.manifests, bundles_it);
  });
}

fs::path make_results_folder(const std::vector<Pack>& packs) {
  return make_dated_folder(is_taken_for_addon("modproof-out", packs) ? ".modproof-out" : "");
}

}  // namespace modproof
