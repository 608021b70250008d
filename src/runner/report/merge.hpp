#pragma once

#include <vector>

#include "runner/report/report.hpp"

namespace modproof {

// Makes one report in `out` of several, with their logs and frames. Throws if a shard is missing or there twice,
// and then leaves no earlier report standing in `out`.
Report merge_reports(const std::vector<fs::path>& folders, const fs::path& out);

}  // namespace modproof
