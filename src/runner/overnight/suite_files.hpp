// What an unattended run keeps beside a suite's report.
#pragma once

#include "pack/pack.hpp"
#include "runner/report/report.hpp"

namespace modproof {

// The logs of all its starts, one after the other.
void gather_logs(const Report& report, const fs::path& report_folder, const fs::path& file);

// The listing of the saves that each test left.
void write_listing(const Listing& listing, const Report& report, const fs::path& report_folder,
                   const fs::path& file);

}  // namespace modproof
