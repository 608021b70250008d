// Where a run's results go, and which runs there were.
#pragma once

#include <optional>
#include <string>

#include "os/error.hpp"

namespace modproof {

// `chosen`, emptied of an earlier report, or else a new modproof-out/<time>.
fs::path make_run_folder(const std::string& chosen);

// Notes the run in the data folder. A run is not worth failing if that cannot be written.
void remember_run(const fs::path& folder) noexcept;

// The latest run that was started from the working folder and has `file`; with `anywhere`, else the latest of all.
std::optional<fs::path> last_run(const std::string& file, bool anywhere);

// By its folder, or by its name. Throws if there is none.
fs::path find_run(const std::string& name);

}  // namespace modproof
