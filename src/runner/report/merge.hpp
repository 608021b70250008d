#pragma once

#include <vector>

#include "runner/report/report.hpp"

namespace modproof {

// Makes one report in `out` of several, with their logs and frames. Throws, before it writes anything, if a shard
// is missing or there twice.
Report merge_reports(const std::vector<fs::path>& folders, const fs::path& out);

}  // namespace modproof
