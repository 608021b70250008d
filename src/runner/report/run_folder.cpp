#include "runner/report/run_folder.hpp"

#include <algorithm>
#include <vector>

#include "os/files.hpp"
#include "os/system.hpp"
#include "os/territory.hpp"
#include "protocol/json.hpp"
#include "runner/report/page.hpp"
#include "runner/report/text.hpp"

namespace modproof {
namespace {

constexpr std::size_t runs_remembered = 100;
constexpr const char* default_parent = "modproof-out";

struct KnownRun {
  std::string started_in;
  std::string folder;
  Json failed;  // null unless this is the latest run of tests from there
};
MODPROOF_JSON_FIELDS(KnownRun, started_in, folder, failed)

fs::path history_file() { return os::data_folder() / "runs.json"; }

// The latest first.
std::vector<KnownRun> known_runs() {
  try {
    return Json::parse(os::read_file(history_file())).get<std::vector<KnownRun>>();
  } catch (const std::exception&) {
    return {};
  }
}

void require_ours(const fs::path& folder) {
  const bool has_report = fs::exists(folder / "report.json") &&
                          os::read_file(folder / "report.json").find("\"game_starts\"") != std::string::npos;
  for (const char* name : {"report.json", "batches"}) {
    if (has_report || !fs::exists(folder / name)) continue;
    throw Error("{} is no part of a report of modproof, and would be overwritten: choose another --out",
                (folder / name).string());
  }
}

RunFolder claim(const fs::path& folder) {
  require_ours(folder);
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

RunFolder make_run_folder(const std::string& chosen) {
  try {
    RunFolder folder = claim(chosen.empty() ? make_dated_folder({}) : fs::path(chosen));
    os::Territory(folder.path / "batches").remove();
    return folder;
  } catch (const fs::filesystem_error& error) {
    refuse(error);
  }
}

void write_results(const Report& report, const fs::path& folder) {
  const auto remove_earlier = [&] {
    for (const char* name : {"report.json", "junit.xml"}) os::Territory(folder / name).discard();
    os::Territory(page_file(folder)).discard();
  };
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
    std::vector<KnownRun> runs = known_runs();
    KnownRun latest{fs::current_path().string(), os::normal_path(folder).string(), nullptr};
    if (report != nullptr) {
      latest.failed = Json::array();
      for (const TestResult& test : report->tests) {
        if (test.status != Status::pass && test.status != Status::skipped)
          latest.failed.push_back(test.suite + "/" + test.id);
      }
      for (KnownRun& run : runs) {
        if (run.started_in == latest.started_in) run.failed = nullptr;
      }
    }
    std::erase_if(runs, [&](const KnownRun& run) { return run.folder == latest.folder && run.failed.is_null(); });
    runs.insert(runs.begin(), std::move(latest));
    runs.resize(std::min(runs.size(), runs_remembered));
    os::replace_file(history_file(), to_text(runs, 1));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): see the header
  }
}

Names last_failed() {
  for (const KnownRun& run : known_runs()) {
    if (run.started_in == fs::current_path().string() && !run.failed.is_null()) return run.failed.get<Names>();
  }
  throw Error("--last-failed: no earlier run from this folder is known");
}

std::optional<fs::path> last_run() {
  std::vector<KnownRun> runs = known_runs();
  std::erase_if(runs, [&](const KnownRun& run) { return !fs::exists(fs::path(run.folder) / "batches"); });
  const auto here = std::ranges::find(runs, fs::current_path().string(), &KnownRun::started_in);
  if (here != runs.end()) return here->folder;
  return !runs.empty() ? std::optional<fs::path>(runs.front().folder) : std::nullopt;
}

fs::path find_run(const std::string& name) {
  if (fs::is_directory(name)) return name;
  if (fs::is_directory(fs::path(default_parent) / name)) return fs::path(default_parent) / name;
  for (const KnownRun& run : known_runs()) {
    if (fs::path(run.folder).filename() == name && fs::is_directory(run.folder)) return run.folder;
  }
  throw Error("there is no run {}: give its folder, or its name in {}/", name, default_parent);
}

}  // namespace modproof
