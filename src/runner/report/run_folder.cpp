#include "runner/report/run_folder.hpp"

#include <algorithm>
#include <vector>

#include "os/files.hpp"
#include "os/system.hpp"
#include "protocol/json.hpp"
#include "runner/report/text.hpp"

namespace modproof {
namespace {

constexpr std::size_t runs_remembered = 100;
constexpr const char* default_parent = "modproof-out";

struct KnownRun {
  std::string started_in;
  std::string folder;
};
MODPROOF_JSON_FIELDS(KnownRun, started_in, folder)

fs::path history_file() { return os::data_folder() / "runs.json"; }

// The latest first.
std::vector<KnownRun> known_runs() {
  try {
    return Json::parse(os::read_file(history_file())).get<std::vector<KnownRun>>();
  } catch (const std::exception&) {
    return {};
  }
}

fs::path reuse(const fs::path& folder) {
  if (fs::exists(folder / "batches") && !fs::exists(folder / "report.json")) {
    throw Error("{} is no part of a report, and would be overwritten: choose another --out",
                (folder / "batches").string());
  }
  fs::create_directories(folder);
  fs::remove_all(folder / "batches");
  return folder;
}

}  // namespace

fs::path make_run_folder(const std::string& chosen) {
  try {
    if (!chosen.empty()) return reuse(chosen);
    const std::string name = local_time("%Y%m%d-%H%M%S");
    fs::path folder = fs::path(default_parent) / name;
    fs::create_directories(default_parent);
    for (int copy = 2; !fs::create_directory(folder); ++copy)
      folder.replace_filename(fmt::format("{}-{}", name, copy));
    return folder;
  } catch (const fs::filesystem_error& error) {
    throw Error("cannot write the results to {}: {}: choose a folder with --out", error.path1().string(),
                error.code().message());
  }
}

void remember_run(const fs::path& folder) noexcept {
  try {
    std::vector<KnownRun> runs = known_runs();
    runs.insert(runs.begin(), {fs::current_path().string(), os::normal_path(folder).string()});
    runs.resize(std::min(runs.size(), runs_remembered));
    os::replace_file(history_file(), to_text(runs, 1));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): see the header
  }
}

std::optional<fs::path> last_run(const std::string& file, bool anywhere) {
  std::vector<KnownRun> runs = known_runs();
  std::erase_if(runs, [&](const KnownRun& run) { return !fs::exists(fs::path(run.folder) / file); });
  const auto here = std::ranges::find(runs, fs::current_path().string(), &KnownRun::started_in);
  if (here != runs.end()) return here->folder;
  return anywhere && !runs.empty() ? std::optional<fs::path>(runs.front().folder) : std::nullopt;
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
