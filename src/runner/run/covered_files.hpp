#pragma once

#include <set>

#include "runner/report/report.hpp"
#include "runner/suite/workspace.hpp"

namespace modproof {

// The Lua files of the addons under test, without their tests. The host knows each by its number.
class CoveredFiles {
 public:
  // Throws if there are none.
  explicit CoveredFiles(const Workspace& workspace);
  static void require_some(const Workspace& workspace) { const CoveredFiles files(workspace); }

  const Names& paths() const { return paths_; }

  // Call once the games have ended. Moves what they have counted from their folders into the report.
  void gather(Report& report) const;

  // Moves what one start has counted so far into `coverage`. False if some has been lost.
  bool take(const fs::path& batch, Coverage& coverage, std::set<std::size_t>& broken) const;

 private:
  void add_files_in(const fs::path& folder, const Addon& addon);

  Names endings_;
  Names paths_;
  Names shown_;  // as results name them
};

}  // namespace modproof
