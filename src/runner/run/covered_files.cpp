#include "runner/run/covered_files.hpp"

#include <set>
#include <sstream>

#include "os/files/files.hpp"
#include "os/files/stamp.hpp"
#include "os/files/territory.hpp"
#include "protocol/addon_copy.hpp"
#include "steps/internal.hpp"

namespace modproof {

CoveredFiles::CoveredFiles(const Workspace& workspace) {
  const std::optional<ScriptLanguage>& language = workspace.pack.language;
  if (!language || language->sources.empty() || !workspace.pack.has_our_host())
    throw Error("--coverage counts lines of Lua and of Python, and the {} pack has none: leave it out",
                workspace.pack.id);
  endings_ = language->sources;
  for (const Addon* addon : workspace.catalog.under_test()) add_files_in(addon->root, *addon);
  if (paths_.empty())
    throw Error("--coverage: no addon that holds these tests has a {} file besides them: leave it out",
                language->name);
}

void CoveredFiles::add_files_in(const fs::path& folder, const Addon& addon) {
  static const Pattern left_out(R"((?i)\A\.|\A(tests?|specs?)\z|[._](test|spec)\.(lua|py)\z|[\r\n])");
  for (const fs::path& entry : os::list_folder(folder)) {
    if (left_out.found_in(entry.filename().string())) continue;
    if (os::stamp_of(entry).is_folder() && !is_tools_folder(entry)) add_files_in(entry, addon);
    std::error_code leads_nowhere;
    if (std::ranges::count(endings_, entry.extension().string()) == 0 || !fs::is_regular_file(entry, leads_nowhere))
      continue;
    require_utf8(entry);
    paths_.push_back(entry.string());
    // Tools look for it from the folder of the command. Any other path would be the user's own.
    const fs::path here = os::normal_path(".");
    shown_.push_back((os::is_within(addon.folder, here) ? entry.lexically_relative(here)
                                                        : addon.id / entry.lexically_relative(addon.folder))
                         .generic_string());
  }
}

bool CoveredFiles::take(const fs::path& batch, Coverage& coverage, std::set<std::size_t>& broken) const {
  const fs::path counted = batch / internal::coverage_file;
  bool is_whole = true;
  std::istringstream lines(os::stamp_of(counted).is_file() ? os::read_file(counted) : "");
  for (std::string text; std::getline(lines, text);) {
    std::size_t file = 0;
    std::size_t line = 0;
    std::uint64_t count = 0;
    if (!(std::istringstream(text) >> file >> line >> count) || file >= shown_.size())
      is_whole = false;
    else if (line == 0)
      broken.insert(file);
    else
      coverage.files[shown_[file]][line] += count;
  }
  os::Territory(counted).discard();
  return is_whole;
}

void CoveredFiles::gather(Report& report) const {
  Coverage coverage;
  std::set<std::size_t> broken;
  bool is_lost = false;
  for (const BatchResult& batch : report.batches)
    is_lost = !take(batch_folder(report.folder, batch.index), coverage, broken) || is_lost;
  for (const std::size_t file : broken)
    report.notes.push_back(fmt::format("the coverage leaves out {}, which does not compile", shown_[file]));
  if (is_lost)
    report.errors.emplace_back(
        "the coverage is incomplete, as a script has replaced Lua's hook: let none call debug.sethook, as luacov "
        "and profilers do");
  report.coverage = std::move(coverage);
}

}  // namespace modproof
