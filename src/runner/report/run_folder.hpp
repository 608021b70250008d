// Where a run's results go, and which runs there were.
#pragma once

#include <optional>
#include <string>

#include "os/files/folder_lock.hpp"
#include "pack/pack.hpp"
#include "runner/report/report.hpp"

namespace modproof {

struct RunFolder {
  fs::path path;
  os::FolderLock lock;  // keeps other runs out
};

// Makes it, or empties it of the starts of an earlier report.
RunFolder make_run_folder(const fs::path& path);

// A new folder for results. It is hidden where the game would take it for a part of the addon in the working
// folder.
fs::path make_results_folder(const std::vector<Pack>& packs);
bool is_taken_for_addon(const fs::path& folder, const std::vector<Pack>& packs);
// A new <time> in `parent`, or else in modproof-out.
fs::path make_dated_folder(fs::path parent);

// If it cannot, it removes the report that was there, which would tell another story, and throws.
void write_results(const Report& report, const fs::path& folder);

// Puts the report of a command that was refused in the place of any earlier one, whose logs and saves stay.
void write_refusal(const Report& report, const fs::path& folder);

// Notes the run in the data folder, and with a report, the tests that did not pass. A run is not worth failing if
// that cannot be written.
void remember_run(const fs::path& folder, const Report* report) noexcept;

// The latest run from the working folder that started a game.
std::optional<fs::path> last_run();

// As suite/id, of the latest run from the working folder. Throws if there was none.
Names last_failed();

// By its folder, or by its name. Throws if there is none.
fs::path find_run(const std::string& name);

}  // namespace modproof
