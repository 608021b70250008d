#pragma once

#include "runner/report/report.hpp"

namespace modproof::cli {

// Under GitHub Actions, marks each test that failed or could not be judged, at its place in its file.
void annotate(const Report& report);
// Likewise, adds the verdicts to the summary of the job.
void write_job_summary(const Report& report);
// The same for a command that was refused. Each line that starts with a file and a place is marked there.
void annotate(const std::string& errors);

}  // namespace modproof::cli
